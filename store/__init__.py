"""What is kept between commands: the home folder and the database."""
