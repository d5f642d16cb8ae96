# Recipes as teaching leaves them: one example, no description. Model-labelled.
# A parameter is [type, demonstrated value], then its choices if any. `records` choose what is clicked.
tuning:
  add-product:
    say: Add a product called {name} for {price} in {category}
    params: {name: [text, Green Teapot], price: [number, "24.00"], category: [choice, Kitchen, Garden, Office]}
  change-price:
    say: Change the price of {product} to {price}
    params: {product: [text, Blue Kettle], price: [number, "19.50"]}
    records: [product]
  delete-product:
    say: Delete the product {product}
    params: {product: [text, Blue Kettle]}
    records: [product]
  book-room:
    say: Book the {room} room on {day}
    params: {room: [text, Atlas], day: [date, "2026-03-14"]}
    records: [room]
  add-to-group:
    say: Add {user} to the group {group}
    params: {user: [text, maria.garcia], group: [text, Editors]}
    records: [user, group]
held_out:
  assign-ticket:
    say: Assign ticket {ticket} to {agent}
    params: {ticket: [number, "1042"], agent: [text, Priya]}
    records: [ticket, agent]
  set-stock:
    say: Set the stock of {item} to {quantity}
    params: {item: [text, Oak Shelf], quantity: [number, "12"]}
    records: [item]
  new-contact:
    say: Create a contact {name} with email {email}
    params: {name: [text, Tom Weber], email: [text, tom@example.com]}
  publish-page:
    say: Publish the page {title}
    params: {title: [text, About us]}
    records: [title]
  log-expense:
    say: Log an expense of {amount} for {purpose} under {kind}
    params: {amount: [number, "18.20"], purpose: [text, taxi], kind: [choice, Travel, Meals, Supplies]}
