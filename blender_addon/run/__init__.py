"""Running the model on a site: in this process, over the bridge, and live in the viewport."""
