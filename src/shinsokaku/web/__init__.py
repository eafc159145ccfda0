"""The local web page, and the JSON interface beneath it. Needs the extra `web`."""
