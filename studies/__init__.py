"""Asks people about stories and analyses their answers."""
