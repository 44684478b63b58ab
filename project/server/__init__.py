"""What stands between the network and the views, and what runs beside them."""
