<?php
$cfg['blowfish_secret'] = str_repeat('benchmark', 3) . '-only';
$cfg['Servers'][1] = [
    'auth_type' => 'cookie',
    'host' => 'localhost',
    'socket' => getenv('APP_DATA') . '/mariadb.sock',
];
$cfg['Lang'] = 'en';
$cfg['TempDir'] = getenv('APP_DATA') . '/tmp';
$cfg['LoginCookieValidity'] = 86400;
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
