"""A vector face whose actuators are the ARKit shapes."""
