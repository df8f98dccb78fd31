"""Servers on loopback that send the real services' shapes. The real SDKs talk to them."""
