# Model-labelled: written by a model that had not seen the code.
recipes:
  set-price:
    say: Set the price of {product} to {price}
    params: {product: [text, Linen Apron], price: [number, "24.50"]}
    records: [product]
  add-product:
    say: Add a product called {name} to {category} with {stock} in stock at a price of {price}
    params: {name: [text, Copper Kettle], category: [choice, Kitchen, Garden, Stationery, Toys], stock: [number, "40"], price: [number, "59"]}
  refund-order:
    say: Refund order {order} with the reason {reason}
    params: {order: [text, SO-1042], reason: [choice, Damaged, Late, Unwanted]}
    records: [order]
  order-status:
    say: Look up the status of order {order}
    params: {order: [text, SO-1017]}
    records: [order]
    reads: true
  create-issue:
    say: Create an issue titled {title} in the project {project} with {priority} priority
    params: {title: [text, Search box is slow], project: [text, Storefront], priority: [choice, Medium, Low, High, Critical]}
    records: [project]
  assign-issue:
    say: Assign issue {issue} to {assignee}
    params: {issue: [text, WEB-12], assignee: [text, Priya Nair]}
    records: [issue, assignee]
  book-room:
    say: Book the room {room} on {day} for {people} people
    params: {room: [text, Cedar], day: [date, "2026-03-14"], people: [number, "6"]}
    records: [room]
  cancel-booking:
    say: Cancel the booking of the room {room} on {day}
    params: {room: [text, Maple], day: [date, "2026-04-09"]}
    records: [room, day]
  add-to-group:
    say: Add {user} to the group {group} as {role}
    params: {user: [text, Tom Becker], group: [text, Marketing], role: [choice, Member, Moderator, Owner]}
    records: [user, group]
  delete-account:
    say: Delete the account of {user}
    params: {user: [text, Carl Jensen]}
    records: [user]
  add-contact:
    say: Add a contact named {name} at {company} with the email {email}
    params: {name: [text, Ana Costa], company: [text, Brightwell], email: [text, ana@brightwell.example]}
  find-phone:
    say: Find the phone number of {contact}
    params: {contact: [text, Omar Haddad]}
    records: [contact]
    reads: true
  file-expense:
    say: File an expense of {amount} under {category} on {day} with the note {note}
    params: {amount: [number, "42.80"], category: [choice, Travel, Meals, Equipment, Training], day: [date, "2026-02-11"], note: [text, Train to Leeds]}
  show-hours:
    say: Show the hours {employee} logged on {day}
    params: {employee: [text, Lena Fischer], day: [date, "2026-01-20"]}
    records: [employee]
    reads: true
  rename-page:
    say: Rename the page {page} to {title}
    params: {page: [text, About Us], title: [text, Our Story]}
    records: [page]
  schedule-newsletter:
    say: Schedule the newsletter {newsletter} to go to {audience} on {day}
    params: {newsletter: [text, Spring Offers], audience: [choice, Customers, Staff, Partners], day: [date, "2026-03-02"]}
    records: [newsletter]
dialogues:
- turns: ["Add a contact named Tomas Varga", "his email is tomas@kestrel.example"]
  end: question
  missing: company
  calls: [[add-contact, {name: Tomas Varga, email: tomas@kestrel.example}]]
- turns: ["Beth Cole should join Finance as a member", "actually make her an owner", "great"]
  end: confirmed
  calls: [[add-to-group, {user: Beth Cole, group: Finance, role: Owner}]]
- turns: ["Set the price of Small Planter to 15", "<runs>", "and Large Planter to 28", "yes"]
  end: confirmed
  calls: [[set-price, {product: Large Planter, price: 28}]]
- turns: ["I want to check someone's logged hours", "Sam Reed on 2 July 2027"]
  end: planned
  calls: [[show-hours, {employee: Sam Reed, day: "2027-07-02"}]]
- turns: ["please cancel our room booking on 2027-09-14", "we had Focus"]
  end: planned
  calls: [[cancel-booking, {room: Focus, day: "2027-09-14"}]]
- turns: ["have the Year in Review newsletter go out to staff on 20 December 2027", "push it back to 22 December 2027", "lovely, do it"]
  end: confirmed
  calls: [[schedule-newsletter, {newsletter: Year in Review, audience: Staff, day: "2027-12-22"}]]
- turns: ["put Yusuf Demir on issue APP-58", "<runs>", "oops, that should have gone to Elif Demir"]
  end: planned
  calls: [[assign-issue, {issue: APP-58, assignee: Elif Demir}]]
- turns: ["file a low priority ticket in Billing titled VAT is missing", "high priority please", "and the project is Payments", "good, create it"]
  end: confirmed
  calls: [[create-issue, {title: VAT is missing, project: Payments, priority: High}]]
- turns: ["Book the room Juniper", "21 January 2027, 3 people"]
  end: planned
  calls: [[book-room, {room: Juniper, day: "2027-01-21", people: 3}]]
- turns: ["Create an issue titled Typo on invoice in the project Billing", "low is fine"]
  end: planned
  calls: [[create-issue, {title: Typo on invoice, project: Billing, priority: Low}]]
- turns: ["Schedule the newsletter Holiday Hours to go to Customers on 13 December 2027", "<runs>", "send it to partners as well"]
  end: planned
  calls: [[schedule-newsletter, {newsletter: Holiday Hours, audience: Partners, day: "2027-12-13"}]]
- turns: ["put in a meals expense of 21 on 18 October 2027 with the note \"Conference lunch\"", "<runs>", "again for 19 October 2027, this time 24"]
  end: planned
  calls: [[file-expense, {amount: 24, category: Meals, day: "2027-10-19", note: Conference lunch}]]
- turns: ["new product in Toys: Wooden Train, 18 in stock, priced at 45", "42, not 45"]
  end: planned
  calls: [[add-product, {name: Wooden Train, category: Toys, stock: 18, price: 42}]]
- turns: ["Add Cora Blake to the group Finance as Member", "one of those is wrong"]
  end: question
- turns: ["reserve the Harbour room on 2027-06-24 for 15 people", "<runs>", "also Summit that day, for 5 people"]
  end: planned
  calls: [[book-room, {room: Summit, day: "2027-06-24", people: 5}]]
- turns: ["Add a contact named Eva Lindqvist at Nordhaus", "eva@nordhaus.example"]
  end: planned
  calls: [[add-contact, {name: Eva Lindqvist, company: Nordhaus, email: eva@nordhaus.example}]]
- turns: ["refund SO-8143, it turned up damaged", "yeah actually don't, they want a replacement instead of the money"]
  end: cancelled
- turns: ["show the hours logged on 15 October 2027", "May"]
  end: planned
  calls: [[show-hours, {employee: May, day: "2027-10-15"}]]
- turns: ["Refund order SO-2291 with the reason Damaged", "that's correct"]
  end: confirmed
  calls: [[refund-order, {order: SO-2291, reason: Damaged}]]
- turns: ["SO-6470 came damaged, refund it please", "<runs>", "now SO-6488, that one was unwanted", "ok"]
  end: confirmed
  calls: [[refund-order, {order: SO-6488, reason: Unwanted}]]
- turns: ["rename the page Careers to Work With Us", "perfect"]
  end: confirmed
  calls: [[rename-page, {page: Careers, title: Work With Us}]]
- turns: ["Create an issue titled Update privacy link in the project Website with Medium priority", "<runs>", "create the same one in Mobile"]
  end: planned
  calls: [[create-issue, {title: Update privacy link, project: Mobile, priority: Medium}]]
- turns: ["cancel a room booking", "Juniper", "never mind, we're keeping it"]
  end: cancelled
- turns: ["expense 230 for travel on 2027-05-19, note \"Flight to Oslo\"", "cancel"]
  end: cancelled
- turns: ["put Clare Dunn of Halcyon in the CRM, email cdunn@halcyon.example", "her name is actually Claire Dunne"]
  end: planned
  calls: [[add-contact, {name: Claire Dunne, company: Halcyon, email: cdunn@halcyon.example}]]
- turns: ["Schedule the newsletter Winter Sale to go to Customers on 1 December 2027", "please don't send it"]
  end: cancelled
- turns: ["Look up the status of an order", "the order number is SO-6631"]
  end: planned
  calls: [[order-status, {order: SO-6631}]]
- turns: ["retitle a page for me", "Press, and the new title is Newsroom"]
  end: planned
  calls: [[rename-page, {page: Press, title: Newsroom}]]
- turns: ["Create an issue titled Cart empties itself in the project Checkout with Medium priority", "bump it up to critical"]
  end: planned
  calls: [[create-issue, {title: Cart empties itself, project: Checkout, priority: Critical}]]
- turns: ["grab Juniper for 7 people on April 13th 2027", "can we move it to April 15th 2027?"]
  end: planned
  calls: [[book-room, {room: Juniper, day: "2027-04-15", people: 7}]]
- turns: ["get the Monthly Roundup newsletter scheduled", "staff, February 26th 2027", "looks fine"]
  end: confirmed
  calls: [[schedule-newsletter, {newsletter: Monthly Roundup, audience: Staff, day: "2027-02-26"}]]
- turns: ["get me the Birch room for 4 people on 2027-03-11", "actually forget it, we'll meet online"]
  end: cancelled
- turns: ["Cancel the booking of the room Aspen", "skip that and assign issue API-87", "Monica Ferrer", "yep"]
  end: confirmed
  calls: [[assign-issue, {issue: API-87, assignee: Monica Ferrer}]]
- turns: ["Rename the page Blog to Journal", "call it Stories instead"]
  end: planned
  calls: [[rename-page, {page: Blog, title: Stories}]]
- turns: ["Add a product called Tin Robot to Toys with 60 in stock at a price of 19", "I've changed my mind, don't add it"]
  end: cancelled
- turns: ["Add Marco Bassi to the group Sales as Member", "<runs>", "I meant as moderator"]
  end: planned
  calls: [[add-to-group, {user: Marco Bassi, group: Sales, role: Moderator}]]
- turns: ["Show the hours Dina Farouk logged on 2027-02-22", "<runs>", "how about 2027-02-23"]
  end: planned
  calls: [[show-hours, {employee: Dina Farouk, day: "2027-02-23"}]]
- turns: ["Rename the page Cancellations", "Cancel Your Subscription"]
  end: planned
  calls: [[rename-page, {page: Cancellations, title: Cancel Your Subscription}]]
- turns: ["Assign issue WEB-310 to Tess Morgan", "<runs>", "WEB-311 too"]
  end: planned
  calls: [[assign-issue, {issue: WEB-311, assignee: Tess Morgan}]]
- turns: ["check the status of SO-7781 for me", "don't bother, the customer says it's arrived"]
  end: cancelled
- turns: ["File an expense of 310 under Training on 2027-03-22", "First aid course"]
  end: planned
  calls: [[file-expense, {amount: 310, category: Training, day: "2027-03-22", note: First aid course}]]
- turns: ["book the room Summit on 25 January 2027 for 12 people", "not 12, 21"]
  end: planned
  calls: [[book-room, {room: Summit, day: "2027-01-25", people: 21}]]
- turns: ["I want to rename one of our pages", "Home"]
  end: question
  missing: title
  calls: [[rename-page, {page: Home}]]
- turns: ["Cancel the booking of the room Willow on 5 August 2027", "no, keep the booking"]
  end: cancelled
- turns: ["take down Adam Rowe's account", "<runs>", "do the same for that other guy"]
  end: question
- turns: ["Assign issue WEB-61", "Chloe Dubois", "yes"]
  end: confirmed
  calls: [[assign-issue, {issue: WEB-61, assignee: Chloe Dubois}]]
- turns: ["how long did Ollie Webb work on 5 May 2027", "<runs>", "and for Hana Kim?", "sure"]
  end: confirmed
  calls: [[show-hours, {employee: Hana Kim, day: "2027-05-05"}]]
- turns: ["can you check the hours someone logged", "let's do the newsletter instead, schedule Team Notes for staff on 2027-11-08"]
  end: planned
  calls: [[schedule-newsletter, {newsletter: Team Notes, audience: Staff, day: "2027-11-08"}]]
- turns: ["Delete the account of Gary Pruitt", "<runs>", "and Wendy Shaw's as well"]
  end: planned
  calls: [[delete-account, {user: Wendy Shaw}]]
- turns: ["add Tariq Ali to the group Legal as member", "no, the Compliance group, and as moderator"]
  end: planned
  calls: [[add-to-group, {user: Tariq Ali, group: Compliance, role: Moderator}]]
- turns: ["save Lucy Hart as a contact", "she's with Fernway, lucy@fernway.example", "thanks, go ahead"]
  end: confirmed
  calls: [[add-contact, {name: Lucy Hart, company: Fernway, email: lucy@fernway.example}]]
- turns: ["can you schedule a newsletter", "Stop"]
  end: cancelled
- turns: ["Refund order SO-2104 with the reason Late", "<runs>", "do the same with SO-2109"]
  end: planned
  calls: [[refund-order, {order: SO-2109, reason: Late}]]
- turns: ["Book the room Aspen on 2027-09-06 for 4 people", "<runs>", "and on 2027-09-13", "<runs>", "and once more on 2027-09-20"]
  end: planned
  calls: [[book-room, {room: Aspen, day: "2027-09-20", people: 4}]]
- turns: ["Add a product called Dot Grid Notebook to Stationery", "120 in stock at 8.50 each"]
  end: planned
  calls: [[add-product, {name: Dot Grid Notebook, category: Stationery, stock: 120, price: 8.50}]]
- turns: ["Add Rosa Lima to the group Support", "just a member"]
  end: planned
  calls: [[add-to-group, {user: Rosa Lima, group: Support, role: Member}]]
- turns: ["new contact: Pavel Novak from Orbitex, pavel@orbitex.example", "yup, save that"]
  end: confirmed
  calls: [[add-contact, {name: Pavel Novak, company: Orbitex, email: pavel@orbitex.example}]]
- turns: ["rename a page", "Returns", "ugh, just leave it"]
  end: cancelled
- turns: ["where has order SO-3310 got to?", "sure"]
  end: confirmed
  calls: [[order-status, {order: SO-3310}]]
- turns: ["queue the Product News newsletter for staff on 2027-07-05", "<runs>", "same with the newsletter Safety Bulletin"]
  end: planned
  calls: [[schedule-newsletter, {newsletter: Safety Bulletin, audience: Staff, day: "2027-07-05"}]]
- turns: ["Delete the account of Victor Lund", "yes, delete it"]
  end: confirmed
  calls: [[delete-account, {user: Victor Lund}]]
- turns: ["Show the hours Mei Tanaka logged on 2027-04-06", "go on then"]
  end: confirmed
  calls: [[show-hours, {employee: Mei Tanaka, day: "2027-04-06"}]]
- turns: ["retitle the Contact page as Get In Tuch", "typo: Get In Touch"]
  end: planned
  calls: [[rename-page, {page: Contact, title: Get In Touch}]]
- turns: ["open an issue in the Checkout project", "Set the price of Tea Caddy to 17.50"]
  end: planned
  calls: [[set-price, {product: Tea Caddy, price: 17.50}]]
- turns: ["Add a contact named Sofia Rinaldi at Tessuto with the email sofia@tessuto.example", "spot on"]
  end: confirmed
  calls: [[add-contact, {name: Sofia Rinaldi, company: Tessuto, email: sofia@tessuto.example}]]
- turns: ["Set the price of Glass Jug to 22", "make it 20", "you know what, forget the whole thing"]
  end: cancelled
- turns: ["Create an issue titled Duplicate emails sent", "it's critical"]
  end: question
  missing: project
  calls: [[create-issue, {title: Duplicate emails sent, priority: Critical}]]
- turns: ["I've got a contact to add", "sorry, something more urgent: refund order SO-7045, it's damaged"]
  end: planned
  calls: [[refund-order, {order: SO-7045, reason: Damaged}]]
- turns: ["File an expense under Equipment", "the date was 2027-08-16"]
  end: question
  missing: amount
  calls: [[file-expense, {category: Equipment, day: "2027-08-16"}]]
- turns: ["Refund order SO-9004", "let's not do this after all"]
  end: cancelled
- turns: ["please make Ingrid Moe a moderator in the Design group", "do it"]
  end: confirmed
  calls: [[add-to-group, {user: Ingrid Moe, group: Design, role: Moderator}]]
- turns: ["Add a contact named Yara Saleh", "Northgate", "sorry, drop this, she asked not to be added"]
  end: cancelled
- turns: ["Book the room Aspen on 4 March 2027 for 6 people", "make that 8 people"]
  end: planned
  calls: [[book-room, {room: Aspen, day: "2027-03-04", people: 8}]]
- turns: ["Add a contact named Ben Okafor at Lumina with the email ben@lumina.example", "he's already in there, so drop it"]
  end: cancelled
- turns: ["give the Support page the title Help Centre", "not that, create an issue titled Review page titles in the project Website with Low priority"]
  end: planned
  calls: [[create-issue, {title: Review page titles, project: Website, priority: Low}]]
- turns: ["drop the price of Canvas Tote to 11", "no thanks, I'll do it myself"]
  end: cancelled
- turns: ["look up an order", "nope, don't need it now"]
  end: cancelled
- turns: ["Add a contact named Raj Kapoor", "he works at Bluefin Labs"]
  end: question
  missing: email
  calls: [[add-contact, {name: Raj Kapoor, company: Bluefin Labs}]]
- turns: ["Rename the page Terms to Legal Notice", "the page is Imprint, not Terms"]
  end: planned
  calls: [[rename-page, {page: Imprint, title: Legal Notice}]]
- turns: ["Set the price of Oak Tray to 32", "yep"]
  end: confirmed
  calls: [[set-price, {product: Oak Tray, price: 32}]]
- turns: ["Schedule the newsletter Inside Track", "on 2027-04-26"]
  end: question
  missing: audience
  calls: [[schedule-newsletter, {newsletter: Inside Track, day: "2027-04-26"}]]
- turns: ["Refund order SO-6012 with the reason Unwanted", "stop"]
  end: cancelled
- turns: ["Add a product called Herb Scissors to Garden with 30 in stock at a price of 12", "put it in Kitchen rather than Garden"]
  end: planned
  calls: [[add-product, {name: Herb Scissors, category: Kitchen, stock: 30, price: 12}]]
- turns: ["can I get a meeting room", "Aspen", "June 7th 2027", "14", "yes book it"]
  end: confirmed
  calls: [[book-room, {room: Aspen, day: "2027-06-07", people: 14}]]
- turns: ["new issue for the Mobile project, \"Push alerts arrive twice\", priority high", "that belongs in the Backend project"]
  end: planned
  calls: [[create-issue, {title: Push alerts arrive twice, project: Backend, priority: High}]]
- turns: ["can you give WEB-208 to Marta Silva", "go ahead"]
  end: confirmed
  calls: [[assign-issue, {issue: WEB-208, assignee: Marta Silva}]]
- turns: ["pass API-204 to Ivan Horvat", "right person, but it should be API-240"]
  end: planned
  calls: [[assign-issue, {issue: API-240, assignee: Ivan Horvat}]]
- turns: ["the Guarantee page needs a new title", "No Questions Asked"]
  end: planned
  calls: [[rename-page, {page: Guarantee, title: No Questions Asked}]]
- turns: ["get us Willow on 2027-12-06 for 8 people", "can you change it a bit?"]
  end: question
- turns: ["I spent 89.90 on equipment on 11 May 2027, expense it with the note \"Headset\"", "wrong date, it was 12 May 2027"]
  end: planned
  calls: [[file-expense, {amount: 89.90, category: Equipment, day: "2027-05-12", note: Headset}]]
- turns: ["Add a product called Paper Lantern", "oh before I forget, where is order SO-2468?"]
  end: planned
  calls: [[order-status, {order: SO-2468}]]
- turns: ["Book the room Juniper on 28 May 2027 for 9 people", "forget that. Cancel the booking of the room Summit on 27 May 2027"]
  end: planned
  calls: [[cancel-booking, {room: Summit, day: "2027-05-27"}]]
- turns: ["Set the price of Oak Shelf to 48", "<runs>", "same for Pine Shelf"]
  end: planned
  calls: [[set-price, {product: Pine Shelf, price: 48}]]
- turns: ["Create an issue titled Footer links broken in the project Website with Low priority", "okay, good to go"]
  end: confirmed
  calls: [[create-issue, {title: Footer links broken, project: Website, priority: Low}]]
- turns: ["Book the room Birch on 1 March 2027 for 6 people", "<runs>", "same again on 8 March 2027"]
  end: planned
  calls: [[book-room, {room: Birch, day: "2027-03-08", people: 6}]]
- turns: ["help me file an expense", "hang on, first rename the page Offers to Deals", "yes please"]
  end: confirmed
  calls: [[rename-page, {page: Offers, title: Deals}]]
- turns: ["Cancel the booking of the room Birch", "the one on 19 November 2027", "yes"]
  end: confirmed
  calls: [[cancel-booking, {room: Birch, day: "2027-11-19"}]]
- turns: ["add a new contact", "cancel that"]
  end: cancelled
- turns: ["could you find me someone's phone number", "I'm trying to reach Bill Rich"]
  end: planned
  calls: [[find-phone, {contact: Bill Rich}]]
- turns: ["raise an issue called \"Export times out\"", "put it in Reporting with high priority"]
  end: planned
  calls: [[create-issue, {title: Export times out, project: Reporting, priority: High}]]
- turns: ["log a medium priority issue in the Player project", "Stop button is greyed out"]
  end: planned
  calls: [[create-issue, {title: Stop button is greyed out, project: Player, priority: Medium}]]
- turns: ["Set the price of Brass Hook", "no, don't change it"]
  end: cancelled
- turns: ["refund SO-5872 as it was late", "maybe"]
  end: question
- turns: ["Rename the page Pricing to Plans", "scrap that"]
  end: cancelled
- turns: ["Set the price of Cork Mat", "12.75"]
  end: planned
  calls: [[set-price, {product: Cork Mat, price: 12.75}]]
- turns: ["I want to delete an account", "never mind"]
  end: cancelled
- turns: ["book me a room", "Assign issue WEB-502 to Carmen Diaz"]
  end: planned
  calls: [[assign-issue, {issue: WEB-502, assignee: Carmen Diaz}]]
- turns: ["update a product's price", "Enamel Mug, to 13"]
  end: planned
  calls: [[set-price, {product: Enamel Mug, price: 13}]]
- turns: ["Delete the account of Peter Hall", "no! Petra Hall"]
  end: planned
  calls: [[delete-account, {user: Petra Hall}]]
- turns: ["pull up Bruno Sousa's hours for 2027-07-19", "same day but Carla Sousa"]
  end: planned
  calls: [[show-hours, {employee: Carla Sousa, day: "2027-07-19"}]]
- turns: ["knock Cake Stand down to a price of 26", "different thing: book the room Harbour for 11 people"]
  end: question
  missing: day
  calls: [[book-room, {room: Harbour, people: 11}]]
- turns: ["Rename the page Team", "forget it"]
  end: cancelled
- turns: ["Delete the account of Toby Marsh", "no, instead add Toby Marsh to the group Alumni as Member", "yes"]
  end: confirmed
  calls: [[add-to-group, {user: Toby Marsh, group: Alumni, role: Member}]]
- turns: ["someone needs adding to the Sales group as a member", "Hope"]
  end: planned
  calls: [[add-to-group, {user: Hope, group: Sales, role: Member}]]
- turns: ["we need the Harbour room on 9 August 2027, 20 people", "sorry, 10 August 2027 and 16 people", "yep"]
  end: confirmed
  calls: [[book-room, {room: Harbour, day: "2027-08-10", people: 16}]]
- turns: ["Find the phone number of Agnes Toth", "<runs>", "and Robert Lang?"]
  end: planned
  calls: [[find-phone, {contact: Robert Lang}]]
- turns: ["make Beeswax Candle cost 9", "yes but make it 9.50"]
  end: planned
  calls: [[set-price, {product: Beeswax Candle, price: 9.50}]]
- turns: ["Set the price of Slate Coaster to 6.5", "I don't see anything wrong with that, run it"]
  end: confirmed
  calls: [[set-price, {product: Slate Coaster, price: 6.5}]]
- turns: ["Cancel the booking of the room Aspen on 2027-06-18", "yes, cancel the booking"]
  end: confirmed
  calls: [[cancel-booking, {room: Aspen, day: "2027-06-18"}]]
- turns: ["Book the room Summit on 14 April 2027", "quite a few"]
  end: question
  missing: people
  calls: [[book-room, {room: Summit, day: "2027-04-14"}]]
- turns: ["Set the price of Marble Board to 44", "hmm, something's off there"]
  end: question
- turns: ["remove Irene Vogel's user account", "<runs>", "next one: Hassan Noor", "yes delete"]
  end: confirmed
  calls: [[delete-account, {user: Hassan Noor}]]
- turns: ["order SO-4477 arrived late, give them a refund", "please proceed"]
  end: confirmed
  calls: [[refund-order, {order: SO-4477, reason: Late}]]
- turns: ["get rid of Samir Aziz's account", "Wait, he's staying after all. Call it off."]
  end: cancelled
- turns: ["Add Greta Holm to a group", "skip the whole thing"]
  end: cancelled
- turns: ["list a new product named Stacking Cups", "toys", "we have 75", "9.99"]
  end: planned
  calls: [[add-product, {name: Stacking Cups, category: Toys, stock: 75, price: 9.99}]]
- turns: ["Book the room Birch on 3 May 2027 for 8 people", "Looks good, thanks!"]
  end: confirmed
  calls: [[book-room, {room: Birch, day: "2027-05-03", people: 8}]]
- turns: ["we need to remove a user account", "Mark Price"]
  end: planned
  calls: [[delete-account, {user: Mark Price}]]
- turns: ["put a new contact in the CRM", "Grace Young", "Next", "her email is grace@next.example"]
  end: planned
  calls: [[add-contact, {name: Grace Young, company: Next, email: grace@next.example}]]
- turns: ["I need to reassign issue APP-140", "give it to Will please"]
  end: planned
  calls: [[assign-issue, {issue: APP-140, assignee: Will}]]
- turns: ["Add a contact named Mia Roth at Calder with the email mia@calder.example", "the email is m.roth@calder.example"]
  end: planned
  calls: [[add-contact, {name: Mia Roth, company: Calder, email: m.roth@calder.example}]]
- turns: ["I have to do a refund", "SO-2750, it was late"]
  end: planned
  calls: [[refund-order, {order: SO-2750, reason: Late}]]
- turns: ["release our booking of Summit on 2027-10-27", "my mistake, the room was Aspen", "yes that's right"]
  end: confirmed
  calls: [[cancel-booking, {room: Aspen, day: "2027-10-27"}]]
- turns: ["change Cotton Napkin's price to 5", "<runs>", "sorry, I meant 5.50"]
  end: planned
  calls: [[set-price, {product: Cotton Napkin, price: 5.50}]]
- turns: ["I want to change a price", "Garden Stool"]
  end: question
  missing: price
  calls: [[set-price, {product: Garden Stool}]]
- turns: ["Delete an account", "Oliver Finch", "hmm no, better not"]
  end: cancelled
- turns: ["Schedule the newsletter Garden Tips", "never mind that, delete the account of Colin Best"]
  end: planned
  calls: [[delete-account, {user: Colin Best}]]
- turns: ["Find the phone number of Vera Kuhn", "oh she's not in there yet. Add a contact named Vera Kuhn at Altona with the email vera@altona.example"]
  end: planned
  calls: [[add-contact, {name: Vera Kuhn, company: Altona, email: vera@altona.example}]]
- turns: ["submit a travel expense of 33 for 2027-01-08, note: Parking", "make the note Airport parking and the amount 36"]
  end: planned
  calls: [[file-expense, {amount: 36, category: Travel, day: "2027-01-08", note: Airport parking}]]
- turns: ["Add a product called Gel Pen to Stationery with 200 in stock at a price of 3", "stock is 250"]
  end: planned
  calls: [[add-product, {name: Gel Pen, category: Stationery, stock: 250, price: 3}]]
- turns: ["Find the phone number of a contact", "April Day"]
  end: planned
  calls: [[find-phone, {contact: April Day}]]
- turns: ["Show the hours Alex Grant logged on 3 February 2027", "no, 4 February 2027"]
  end: planned
  calls: [[show-hours, {employee: Alex Grant, day: "2027-02-04"}]]
- turns: ["Schedule the newsletter Price Changes to go to Customers on 2027-03-29", "it's only meant for partners"]
  end: planned
  calls: [[schedule-newsletter, {newsletter: Price Changes, audience: Partners, day: "2027-03-29"}]]
- turns: ["File an expense of 12.30 under Travel on 2027-04-12 with the note Bus fare", "<runs>", "another one just like it for 2027-04-14"]
  end: planned
  calls: [[file-expense, {amount: 12.30, category: Travel, day: "2027-04-14", note: Bus fare}]]
- turns: ["Nadia Karim has left the company, please remove her account", "Yes I'm sure"]
  end: confirmed
  calls: [[delete-account, {user: Nadia Karim}]]
- turns: ["Send the Autumn Digest newsletter to staff on October 4th 2027", "fine by me"]
  end: confirmed
  calls: [[schedule-newsletter, {newsletter: Autumn Digest, audience: Staff, day: "2027-10-04"}]]
- turns: ["stick Noah Klein in the Research group as moderator", "I meant Nora Klein"]
  end: planned
  calls: [[add-to-group, {user: Nora Klein, group: Research, role: Moderator}]]
- turns: ["Set the price of Oak Tray to 35", "no, 38"]
  end: planned
  calls: [[set-price, {product: Oak Tray, price: 38}]]
- turns: ["Rename the page Gallery", "hmm, let me think"]
  end: question
  missing: title
  calls: [[rename-page, {page: Gallery}]]
- turns: ["Cancel the booking of the room Harbour on 6 April 2027", "no, the one on 8 April 2027"]
  end: planned
  calls: [[cancel-booking, {room: Harbour, day: "2027-04-08"}]]
- turns: ["Create an issue titled Logo looks blurry in the project Website with Low priority", "abort"]
  end: cancelled
- turns: ["look up Simon Achebe's phone number", "<runs>", "thanks! now the same for Faith Long"]
  end: planned
  calls: [[find-phone, {contact: Faith Long}]]
- turns: ["Book the room Birch on 2027-05-20 for 10 people", "Willow instead of Birch"]
  end: planned
  calls: [[book-room, {room: Willow, day: "2027-05-20", people: 10}]]
- turns: ["make Pia Keller an owner of the Events group", "<runs>", "add her to the Social group too, same role"]
  end: planned
  calls: [[add-to-group, {user: Pia Keller, group: Social, role: Owner}]]
- turns: ["mail the Autumn Offers newsletter to customers on 20 September 2027", "a different day would be better"]
  end: question
- turns: ["the FAQ page should be called Questions", "hmm, make the title Common Questions", "yes good"]
  end: confirmed
  calls: [[rename-page, {page: FAQ, title: Common Questions}]]
- turns: ["Book the room Birch for 5 people", "8 April 2027"]
  end: planned
  calls: [[book-room, {room: Birch, day: "2027-04-08", people: 5}]]
- turns: ["Schedule the newsletter Summer Picks to go to Customers", "let's go with 1 June 2027"]
  end: planned
  calls: [[schedule-newsletter, {newsletter: Summer Picks, audience: Customers, day: "2027-06-01"}]]
- turns: ["Delete an account", "it's Martin Oakes", "yes go ahead"]
  end: confirmed
  calls: [[delete-account, {user: Martin Oakes}]]
- turns: ["Set the price of Steel Whisk to 7", "wrong product, it's Steel Ladle", "yes"]
  end: confirmed
  calls: [[set-price, {product: Steel Ladle, price: 7}]]
- turns: ["Book the room Willow on 2027-10-06", "actually use the room Aspen"]
  end: question
  missing: people
  calls: [[book-room, {room: Aspen, day: "2027-10-06"}]]
- turns: ["File an expense of 140 under Travel on 2027-09-23 with the note Webinar pass", "that should go under training"]
  end: planned
  calls: [[file-expense, {amount: 140, category: Training, day: "2027-09-23", note: Webinar pass}]]
- turns: ["call off the Willow booking on 16 February 2027", "<runs>", "and the one on 23 February 2027"]
  end: planned
  calls: [[cancel-booking, {room: Willow, day: "2027-02-23"}]]
- turns: ["Add Felix Braun to the group Finance as Member", "lgtm"]
  end: confirmed
  calls: [[add-to-group, {user: Felix Braun, group: Finance, role: Member}]]
- turns: ["I'd like to add a product", "quit"]
  end: cancelled
- turns: ["Look up the status of order SO-9150", "<runs>", "what about SO-9151?"]
  end: planned
  calls: [[order-status, {order: SO-9151}]]
- turns: ["Book the room Aspen on 17 September 2027", "the meeting's been called off, so no need"]
  end: cancelled
- turns: ["book a room", "it's for 10 people"]
  end: question
  missing: room
  calls: [[book-room, {people: 10}]]
- turns: ["Add Ken Ito to a group", "Engineering, as owner", "correct"]
  end: confirmed
  calls: [[add-to-group, {user: Ken Ito, group: Engineering, role: Owner}]]
- turns: ["line up a newsletter for partners on 10 May 2027", "it's the one called Good News"]
  end: planned
  calls: [[schedule-newsletter, {newsletter: Good News, audience: Partners, day: "2027-05-10"}]]
- turns: ["Rename the page Shops to Stores", "<runs>", "now Jobs to Vacancies"]
  end: planned
  calls: [[rename-page, {page: Jobs, title: Vacancies}]]
- turns: ["Add a product called Seed Tray to Garden", "the price is 4.25"]
  end: question
  missing: stock
  calls: [[add-product, {name: Seed Tray, category: Garden, price: 4.25}]]
- turns: ["refund an order", "the reason is unwanted"]
  end: question
  missing: order
  calls: [[refund-order, {reason: Unwanted}]]
- turns: ["claim 48 under meals with the note \"Team breakfast\"", "that was on March 30th 2027", "yes"]
  end: confirmed
  calls: [[file-expense, {amount: 48, category: Meals, day: "2027-03-30", note: Team breakfast}]]
- turns: ["Assign issue WEB-90 to Anna Berg", "not Anna Berg, Anna Borg"]
  end: planned
  calls: [[assign-issue, {issue: WEB-90, assignee: Anna Borg}]]
- turns: ["what's happening with order SO-1365", "<runs>", "ah, wrong one, I meant SO-1356"]
  end: planned
  calls: [[order-status, {order: SO-1356}]]
- turns: ["reprice Jute Rug at 120", "oops, typo, 102"]
  end: planned
  calls: [[set-price, {product: Jute Rug, price: 102}]]
- turns: ["Assign issue WEB-455", "leave it for now, I'll sort it out myself"]
  end: cancelled
- turns: ["Add a contact named Owen Pike at Redwood with the email owen@pike.example", "company should be Redwood Partners", "ok save it"]
  end: confirmed
  calls: [[add-contact, {name: Owen Pike, company: Redwood Partners, email: owen@pike.example}]]
- turns: ["Add a product called Red Kite to Toys with 35 in stock at a price of 16", "<runs>", "one more called Blue Kite, everything else the same"]
  end: planned
  calls: [[add-product, {name: Blue Kite, category: Toys, stock: 35, price: 16}]]
- turns: ["Set the price of Bread Bin", "leave that, I need to book the room Birch on 2027-08-03 for 5 people"]
  end: planned
  calls: [[book-room, {room: Birch, day: "2027-08-03", people: 5}]]
- turns: ["Wool Throw should cost 79 from now on", "sounds right, go for it"]
  end: confirmed
  calls: [[set-price, {product: Wool Throw, price: 79}]]
- turns: ["Refund order SO-3055 with the reason Late", "the reason should be damaged"]
  end: planned
  calls: [[refund-order, {order: SO-3055, reason: Damaged}]]
- turns: ["Assign issue WEB-733 to Neil Foster", "no, the other one"]
  end: question
- turns: ["Add Idris Bello to a group as Member", "Everyone"]
  end: planned
  calls: [[add-to-group, {user: Idris Bello, group: Everyone, role: Member}]]
- turns: ["Assign issue OPS-301 to Leo Martin", "ignore that, wrong window"]
  end: cancelled
- turns: ["Create an issue titled Broken image in the project Website with Low priority", "change the title to Broken image on homepage"]
  end: planned
  calls: [[create-issue, {title: Broken image on homepage, project: Website, priority: Low}]]
- turns: ["Add Lila Banerjee to the group Onboarding as Member", "<runs>", "same thing for Josh Turner"]
  end: planned
  calls: [[add-to-group, {user: Josh Turner, group: Onboarding, role: Member}]]
- turns: ["Add Zoe Clark to the group Design as Owner", "moderator, not owner"]
  end: planned
  calls: [[add-to-group, {user: Zoe Clark, group: Design, role: Moderator}]]
- turns: ["we don't need the Juniper room on 22 July 2027 after all, cancel that booking", "that's right"]
  end: confirmed
  calls: [[cancel-booking, {room: Juniper, day: "2027-07-22"}]]
- turns: ["show the hours Paula Reyes logged on 14 June 2027", "nvm"]
  end: cancelled
- turns: ["Schedule the newsletter Easter Treats to go to Customers on March 15th 2027", "wrong newsletter, use Easter Deals"]
  end: planned
  calls: [[schedule-newsletter, {newsletter: Easter Deals, audience: Customers, day: "2027-03-15"}]]
- turns: ["Refund order SO-7302", "sorry, the order is SO-7320"]
  end: question
  missing: reason
  calls: [[refund-order, {order: SO-7320}]]
- turns: ["Refund order SO-1188", "it arrived damaged"]
  end: planned
  calls: [[refund-order, {order: SO-1188, reason: Damaged}]]
- turns: ["wipe the account belonging to Jon Ames", "his name is spelled John Ames", "confirm"]
  end: confirmed
  calls: [[delete-account, {user: John Ames}]]
- turns: ["Delete the account of Helen Marsh", "no no, don't do that"]
  end: cancelled
- turns: ["let Femi Ade take issue OPS-72", "oh wait, he's on holiday. Give it to Sara Cohen", "go"]
  end: confirmed
  calls: [[assign-issue, {issue: OPS-72, assignee: Sara Cohen}]]
- turns: ["put Alice Wong in the Legal group as owner", "on second thought, let's not"]
  end: cancelled
- turns: ["Add Sean Doyle to the group Warehouse", "actually I need to refund an order instead"]
  end: question
  missing: order
  calls: [[refund-order, {}]]
- turns: ["Book the room Willow on 2027-11-02", "there'll be nine of us"]
  end: planned
  calls: [[book-room, {room: Willow, day: "2027-11-02", people: 9}]]
- turns: ["hand API-19 over to Jonas Weber", "nah, leave it as it is"]
  end: cancelled
- turns: ["Refund order SO-5566 with the reason Damaged", "it wasn't damaged, it was late"]
  end: planned
  calls: [[refund-order, {order: SO-5566, reason: Late}]]
- turns: ["File an expense of 18.40 under Meals on 12 January 2027 with the note Lunch with auditor", "all correct, submit it"]
  end: confirmed
  calls: [[file-expense, {amount: 18.40, category: Meals, day: "2027-01-12", note: Lunch with auditor}]]
- turns: ["i need to book a room", "actually no I don't"]
  end: cancelled
- turns: ["File an expense of 77 under Travel on 2027-06-15 with the note Ferry ticket", "the amount is wrong"]
  end: question
- turns: ["I'd like to change the price of Wicker Hamper", "a bit cheaper"]
  end: question
  missing: price
  calls: [[set-price, {product: Wicker Hamper}]]
- turns: ["add Nils Ek from Fjordline to my contacts, nils@fjordline.example", "<runs>", "also Karin Dahl, same company, karin@fjordline.example"]
  end: planned
  calls: [[add-contact, {name: Karin Dahl, company: Fjordline, email: karin@fjordline.example}]]
- turns: ["Delete the account of Kim Larsen", "don't delete Kim Larsen, delete Kai Larsen"]
  end: planned
  calls: [[delete-account, {user: Kai Larsen}]]
- turns: ["Assign issue OPS-14", "Show the hours Greg Olsen logged on 10 March 2027"]
  end: planned
  calls: [[show-hours, {employee: Greg Olsen, day: "2027-03-10"}]]
- turns: ["Delete the account of Laura Quinn", "I'm not sure"]
  end: question
- turns: ["Find the phone number of Erik Sand", "sorry, Erika Sand"]
  end: planned
  calls: [[find-phone, {contact: Erika Sand}]]
- turns: ["what number can I call Julia Moss on", "not her, I need Derek Moss", "yes"]
  end: confirmed
  calls: [[find-phone, {contact: Derek Moss}]]
- turns: ["Find a phone number for me", "doesn't matter anymore"]
  end: cancelled
- turns: ["Set the price of Clay Vase to 45", "never mind"]
  end: cancelled
- turns: ["any news on the status of order SO-8800?", "I misread it, SO-8080"]
  end: planned
  calls: [[order-status, {order: SO-8080}]]
- turns: ["Refund order SO-3901 with the reason Late", "wait, just look up the status of order SO-3901 instead"]
  end: planned
  calls: [[order-status, {order: SO-3901}]]
- turns: ["Add a product called Bamboo Rake to Garden with 25 in stock at a price of 14.99", "Confirmed."]
  end: confirmed
  calls: [[add-product, {name: Bamboo Rake, category: Garden, stock: 25, price: 14.99}]]
- turns: ["File an expense of 95", "travel, on 4 February 2027", "the note should say Taxi from airport"]
  end: planned
  calls: [[file-expense, {amount: 95, category: Travel, day: "2027-02-04", note: Taxi from airport}]]
- turns: ["give a refund on SO-4120, unwanted", "hold on, it's SO-4210", "yes that one"]
  end: confirmed
  calls: [[refund-order, {order: SO-4210, reason: Unwanted}]]
- turns: ["change the title of the Delivery page to Shipping Times", "exactly what I wanted, thank you"]
  end: confirmed
  calls: [[rename-page, {page: Delivery, title: Shipping Times}]]
- turns: ["File an expense of 64 under Equipment on 2027-02-03", "oh forget about it, I've lost the receipt"]
  end: cancelled
- turns: ["assign issue APP-77 to Dev Patel", "no changes, go ahead"]
  end: confirmed
  calls: [[assign-issue, {issue: APP-77, assignee: Dev Patel}]]
- turns: ["I need to claim an expense", "it came to 27.60"]
  end: question
  missing: category
  calls: [[file-expense, {amount: 27.60}]]
- turns: ["Show the hours Nina Petrova logged", "2027-05-12"]
  end: planned
  calls: [[show-hours, {employee: Nina Petrova, day: "2027-05-12"}]]
- turns: ["Look up the status of order SO-5120", "y"]
  end: confirmed
  calls: [[order-status, {order: SO-5120}]]
- turns: ["I need Hugo Brandt's phone number", "yes please"]
  end: confirmed
  calls: [[find-phone, {contact: Hugo Brandt}]]
- turns: ["Create an issue in the project Mobile with High priority", "scratch that"]
  end: cancelled
- turns: ["Set the price of Picnic Basket to 54", "56 actually", "no sorry, 58", "that's it"]
  end: confirmed
  calls: [[set-price, {product: Picnic Basket, price: 58}]]
- turns: ["open a high priority issue in Payments called \"Card form freezes\"", "yeah that's the one"]
  end: confirmed
  calls: [[create-issue, {title: Card form freezes, project: Payments, priority: High}]]
- turns: ["Add Amir Rahimi to the group Support as Member", "change the group to Operations"]
  end: planned
  calls: [[add-to-group, {user: Amir Rahimi, group: Operations, role: Member}]]
- turns: ["add Dana Frost to a group", "she should be a moderator"]
  end: question
  missing: group
  calls: [[add-to-group, {user: Dana Frost, role: Moderator}]]
- turns: ["Schedule the newsletter Trade Update to go to Partners on 2027-09-01", "👍"]
  end: confirmed
  calls: [[schedule-newsletter, {newsletter: Trade Update, audience: Partners, day: "2027-09-01"}]]
- turns: ["Assign issue APP-33 to Luis Ortega", "the issue is APP-38"]
  end: planned
  calls: [[assign-issue, {issue: APP-38, assignee: Luis Ortega}]]
- turns: ["Rename the page Events", "actually, find the phone number of Lars Nyberg"]
  end: planned
  calls: [[find-phone, {contact: Lars Nyberg}]]
- turns: ["reserve Willow for 12 people on 2027-02-15", "great, book it"]
  end: confirmed
  calls: [[book-room, {room: Willow, day: "2027-02-15", people: 12}]]
- turns: ["how many hours did Kofi Mensah log on 9 March 2027?", "ok"]
  end: confirmed
  calls: [[show-hours, {employee: Kofi Mensah, day: "2027-03-09"}]]
- turns: ["File an expense of 56 under Meals on 7 June 2027 with the note Client dinner", "the receipt says 65"]
  end: planned
  calls: [[file-expense, {amount: 65, category: Meals, day: "2027-06-07", note: Client dinner}]]
- turns: ["Create an issue in the project Mobile with Critical priority", "App does not start"]
  end: planned
  calls: [[create-issue, {title: App does not start, project: Mobile, priority: Critical}]]
- turns: ["what's the number for Ruth Adler?", "oh I just found it, no need"]
  end: cancelled
- turns: ["Rename the page Help", "call it Getting Started", "ok"]
  end: confirmed
  calls: [[rename-page, {page: Help, title: Getting Started}]]
