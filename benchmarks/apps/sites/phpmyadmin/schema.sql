create database shop;
use shop;

create table customers (
    id int primary key auto_increment,
    name varchar(60) not null,
    email varchar(60) not null,
    city varchar(40) not null
);

create table suppliers (
    id int primary key auto_increment,
    name varchar(60) not null,
    email varchar(60) not null
);

create table products (
    id int primary key auto_increment,
    name varchar(60) not null,
    price decimal(8, 2) not null,
    stock int not null
);

create table orders (
    id int primary key auto_increment,
    customer_id int not null,
    placed date not null,
    status enum('new', 'paid', 'shipped', 'cancelled') not null,
    total decimal(8, 2) not null,
    foreign key (customer_id) references customers (id)
)
