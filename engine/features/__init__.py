"""Photo and caption encoders, and the feature store."""
