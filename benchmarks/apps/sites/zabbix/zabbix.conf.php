<?php
ini_set('mysqli.default_socket', getenv('APP_DATA') . '/mariadb.sock');
$DB = [
    'TYPE' => 'MYSQL',
    'SERVER' => 'localhost',
    'DATABASE' => 'zabbix',
    'USER' => 'root',
    'PASSWORD' => '',
    'DOUBLE_IEEE754' => true,
];
// $ZBX_SERVER stays unset, so the frontend knows of no server to call.
