"""The server side of the protocols that scripted pages speak. The page side is in `static/`."""
