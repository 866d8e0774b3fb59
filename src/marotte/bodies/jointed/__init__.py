"""What skeletons and models share: the channels of joints, and picking and dragging them."""
