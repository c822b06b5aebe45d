"""Pictures, GIFs, videos and thumbnails."""
