"""`showonce demo`: a small shop's back office, and a tour of Showonce on it."""
