"""The web server: its launcher, sign-in, routes and navigation."""
