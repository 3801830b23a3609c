"""Users' own agents: loading their files, and running them where they can harm only themselves."""
