"""Records, clients, readers and renderers. Nothing here holds a role's rules."""
