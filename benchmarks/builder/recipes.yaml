# The demo shop's recipes, which every build may use. The harness adds the site and the login.
change-price:
  examples: ["Change the price of {product} to {price}"]
  params: {product: {example: Blue Kettle}, price: {type: number, example: "19.50"}}
  steps:
    - open: /products
    - click: {link: "{product}", in: {column: Name}}
    - fill: {spinbutton: Price, with: "{price}"}
    - {click: {button: Save}, commit: true, expect: {text: was saved}}
set-stock:
  examples: ["Set the stock of {product} to {stock}"]
  params: {product: {example: Blue Kettle}, stock: {type: number, example: "12"}}
  steps:
    - open: /products
    - click: {link: "{product}", in: {column: Name}}
    - fill: {spinbutton: Stock, with: "{stock}"}
    - {click: {button: Save}, commit: true, expect: {text: was saved}}
check-stock:
  examples: ["How many {product} are in stock?"]
  params: {product: {example: Blue Kettle}}
  steps:
    - open: /products
    - read: {cell: Stock, in: {row: "{product}", column: Name}, as: stock, type: number}
