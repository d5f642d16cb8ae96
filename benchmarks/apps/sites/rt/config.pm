Set($rtname, 'example.com');
Set($Organization, 'example.com');
Set($Timezone, 'UTC');
Set($WebDomain, '127.0.0.1');
Set($WebPort, $ENV{RT_PORT} || 80);
# The benchmark's proxy stands on another port. A pattern cannot end in a star.
Set(@ReferrerWhitelist, map { "127.0.0.1:*$_" } 0 .. 9);

Set($DatabaseType, 'SQLite');
Set($DatabaseName, "$ENV{RT_DATA}/rt.sqlite3");
Set($WebSessionClass, 'Apache::Session::File');
Set(%WebSessionProperties, Directory => $ENV{RT_DATA}, LockDirectory => $ENV{RT_DATA}, Transaction => 1);
Set($LogToSyslog, undef);
Set($LogToSTDERR, 'warning');

# No mail leaves, and the admin page loads no news from the makers.
Set($MailCommand, sub { 1 });
Set($CorrespondAddress, 'help@example.com');
Set($CommentAddress, 'help-comment@example.com');
Set($ShowRTPortal, 0);
Set(%GnuPG, Enable => 0);
Set(%SMIME, Enable => 0);

1;
