"""MediaWiki, in Japanese."""
