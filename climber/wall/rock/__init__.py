"""Rock: triangle meshes that are climbed anywhere, with no marked holds."""
