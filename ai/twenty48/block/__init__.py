"""Late play beside a block of six large tiles in a corner."""
