<?php
// php import.php FRONTEND FILE USER PASSWORD: Zabbix's own import gives each host its template's items.
[, $frontend, $file, $user, $password] = $argv;
$_SERVER['REMOTE_ADDR'] = '127.0.0.1';
chdir($frontend);
require 'include/func.inc.php';
require 'include/classes/core/APP.php';
APP::getInstance()->run(APP::EXEC_MODE_API);
$client = API::getWrapper()->getClient();
API::setWrapper(); // the wrapper is for pages, and wants a browser's login

function call(string $api, string $method, array $params, ?string $session = null) {
    global $client;
    $answer = $client->callMethod($api, $method, $params, $session);
    if ($answer->errorCode) {
        fwrite(STDERR, $answer->errorMessage);
        exit(1);
    }
    return $answer->data;
}

$session = call('user', 'login', ['username' => $user, 'password' => $password]);
$kinds = ['groups', 'templates', 'hosts', 'templateLinkage', 'items', 'triggers'];
$rules = array_fill_keys($kinds, ['createMissing' => true]);
call('configuration', 'import', ['format' => 'json', 'source' => file_get_contents($file), 'rules' => $rules], $session);
