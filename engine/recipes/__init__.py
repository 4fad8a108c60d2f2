"""What a run is: its recipe, settings and networks. Loading one needs no more."""
