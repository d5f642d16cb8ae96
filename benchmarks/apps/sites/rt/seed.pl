# perl seed.pl SAMPLE.json: fill a new database with queues, people and tickets.
use strict;
use warnings;
use JSON qw(decode_json);
use MIME::Entity;
use Encode qw(encode_utf8);
use RT -init;

my $sample = decode_json(do { local $/; <> });

sub must {
    my ($ok, @said) = @_;
    die "$said[-1]\n" unless $ok;
}

sub add_user {
    my ($right, %fields) = @_;
    my $user = RT::User->new(RT->SystemUser);
    must($user->Create(%fields, Privileged => $right ? 1 : 0));
    must($user->PrincipalObj->GrantRight(Right => $right, Object => RT->System)) if $right;
}

my $root = RT::User->new(RT->SystemUser);
$root->Load('root');
must($root->SetName($sample->{user}));
must($root->SetRealName('Alex Moor'));
must($root->SetEmailAddress("$sample->{user}\@example.com"));
must($root->SetPassword($sample->{password}));

my ($staff, $customers) = @$sample{qw(staff customers)};
must(RT::Queue->new(RT->SystemUser)->Create(Name => $_)) for @{ $sample->{queues} };
add_user('OwnTicket', Name => $_, RealName => $staff->{$_}, EmailAddress => "$_\@example.com") for sort keys %$staff;
add_user(undef, Name => $_, RealName => $customers->{$_}, EmailAddress => $_) for sort keys %$customers;

for my $fields (@{ $sample->{tickets} }) {
    my $text = "Hello, could you look into this? $fields->{Subject}.\n\n$customers->{ $fields->{Requestor} }\n";
    my $message = MIME::Entity->build(Type => 'text/plain', Charset => 'UTF-8', Data => encode_utf8($text));
    must(RT::Ticket->new(RT::CurrentUser->new($root))->Create(%$fields, MIMEObj => $message));
}
