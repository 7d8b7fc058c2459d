"""Tables, figures and the HTML page. All of it is made from results folders alone."""
