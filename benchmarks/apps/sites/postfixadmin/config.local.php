<?php
$CONF['database_type'] = 'sqlite';
$CONF['database_name'] = getenv('APP_DATA') . '/db.sqlite3';

// German, whatever the browser asks for.
$CONF['default_language'] = 'de';
unset($_SERVER['HTTP_ACCEPT_LANGUAGE']);

// No name is looked up and no mail leaves.
$CONF['emailcheck_resolve_domain'] = 'NO';
$CONF['smtp_server'] = 'unix://' . getenv('APP_DATA') . '/no-mail-server';
$CONF['smtp_port'] = -1;

// A snapshot can then tell whether the right password was set.
$CONF['encrypt'] = 'cleartext';

$CONF['quota'] = 'YES';
$CONF['maxquota'] = '2048';
$CONF['domain_quota'] = 'NO';
$CONF['password_expiration'] = 'NO';
$CONF['vacation'] = 'YES';
$CONF['vacation_domain'] = 'autoreply.example.com';
$CONF['default_aliases'] = ['abuse' => 'abuse@example.com', 'postmaster' => 'postmaster@example.com'];
$CONF['show_footer_text'] = 'NO';
