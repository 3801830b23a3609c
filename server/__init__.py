"""The web server: routes, socket events, rooms and storage. Internal: programs import `pentacade`."""
