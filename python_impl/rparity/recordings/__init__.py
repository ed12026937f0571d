"""R's results, stored beside the tests so that they can run without R."""
