"""Socket.IO for any namespace: guarded events in, numbered frames out."""
