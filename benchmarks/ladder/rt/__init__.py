"""Request Tracker, a help desk: Perl pages with Bootstrap, jQuery widgets and CKEditor."""
