use strict;
use warnings;
use Plack::Middleware::ContentLength;
use RT;

RT->LoadConfig;
RT->Init(Heavy => 1);
require RT::Interface::Web::Handler;
# Without a length, Starlet ends a redirect's empty body twice, which a strict client refuses.
my $app = Plack::Middleware::ContentLength->wrap(RT::Interface::Web::Handler->PSGIApp);

# Each worker would otherwise pack these during its first page.
RT::Interface::Web::SquishedJS();
RT::Interface::Web::SquishedCSS(RT->Config->Get('WebDefaultStylesheet'));
# Workers must not share a connection.
$RT::Handle->dbh->disconnect;
$RT::Handle->dbh(undef);
undef $RT::Handle;

sub {
    my ($env) = @_;
    # Redirects are built from this port, and must lead back through the benchmark's proxy.
    $env->{SERVER_PORT} = $1 if ($env->{HTTP_HOST} // '') =~ /:(\d+)$/;
    return $app->($env);
};
