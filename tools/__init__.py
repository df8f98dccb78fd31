"""Records, clients, readers and renderers. Nothing here holds a role's rules."""

import logging

# A library prints nothing unless its caller asks. The command line does.
logging.getLogger(__name__).addHandler(logging.NullHandler())
