# Ten more descriptions that the builder is measured on, in the form of held_out.yaml.
# A model wrote them and their workflows, without sight of the builder's prompts.

- name: counter-sale
  text: >-
    Phone orders come in through a form. If the shop has enough of the product to cover the quantity, take that
    many off the stock and email the customer a confirmation that names the product. If there isn't enough, leave
    the stock, don't email them, just put the product and the customer's address in Slack so someone can follow up.
  sample:
    input: {product: Desk Lamp, quantity: 2, customer: robin@example.org}
  runs:
    - input: {product: Watering Can, quantity: 6, customer: park@example.org}
      expect:
        shop: {Watering Can: {stock: 11}}
        mail: [{to: park@example.org, has: [Watering Can]}]
    - input: {product: Blue Kettle XL, quantity: 5, customer: inn@example.org}
      expect:
        slack: [{has: [Blue Kettle XL, inn@example.org]}]
    - input: {product: Oak Bookend, quantity: 8, customer: library@example.org}
      expect:
        shop: {Oak Bookend: {stock: 0}}
        mail: [{to: library@example.org, has: [Oak Bookend]}]
  right: |
    async def main(trigger):
        product, quantity = trigger["product"], trigger["quantity"]
        stock = (await check_stock(product=product))["stock"]
        if stock >= quantity:
            await set_stock(product=product, stock=stock - quantity)
            await send_mail(trigger["customer"], "Order confirmed", f"{quantity} x {product}")
        else:
            await send_slack(f"Not enough {product} for {trigger['customer']}")
  wrong: ['>= quantity', '> quantity']

- name: deal-of-the-day
  text: >-
    deal of the day: get $api/deal (looks like {"product": "Desk Lamp", "normal_price": 30, "discount": 5}).
    set that product's shop price to normal_price minus discount, then one slack msg w/ the product + the new price
  sample: {}
  runs:
    - api: {/deal: {product: Linen Apron, normal_price: 21, discount: 4.5}}
      expect:
        shop: {Linen Apron: {price: 16.5}}
        slack: [{has: [Linen Apron, 16.5]}]
  right: |
    async def main(trigger):
        deal = (await http_request("$api/deal"))["body"]
        price = deal["normal_price"] - deal["discount"]
        await change_price(product=deal["product"], price=price)
        await send_slack(f"Today {deal['product']} costs {price}")
  wrong: ['price=price', 'price=deal["discount"]']

- name: fire-training
  text: >-
    Hi! So I have two files, $dir/staff.csv with everybody who works here and $dir/attended.csv with the people who
    came to the fire safety training. I'm tired of comparing them by eye. Could you send one email to
    safety@example.com listing the names of just the staff who did not attend? Thanks so much
  sample:
    files:
      staff.csv: |
        Name,Department
        Ari Moss,Sales
        Bo Reed,Warehouse
      attended.csv: |
        Name,Date
        Bo Reed,2026-02-10
  runs:
    - files:
        staff.csv: |
          Name,Department
          Cam Brook,Sales
          Dee Marsh,Accounts
          Eli Stone,Warehouse
          Flo Heath,Sales
        attended.csv: |
          Name,Date
          Eli Stone,2026-05-12
          Cam Brook,2026-05-19
      expect:
        mail: [{to: safety@example.com, has: [Dee Marsh, Flo Heath], lacks: [Cam Brook, Eli Stone]}]
  right: |
    async def main(trigger):
        came = [row["Name"] for row in await read_sheet("$dir/attended.csv")]
        absent = [row["Name"] for row in await read_sheet("$dir/staff.csv") if row["Name"] not in came]
        await send_mail("safety@example.com", "Not trained yet", "\n".join(absent))
  wrong: ['not in came', 'in came']

- name: repair-tickets
  text: >-
    Tenants' repair requests are collected in a sheet. Read each problem and judge whether it is a job for the
    plumber, the electrician or the locksmith. Then open one ticket per request by POSTing
    {"flat": the flat number, "trade": "plumber", "electrician" or "locksmith"} to $api/tickets, the flat as a number.
  sample:
    input: {requests: $dir/repairs-monday.csv}
    files:
      repairs-monday.csv: |
        Flat,Problem
        3,The toilet will not flush
        11,The hall light keeps blowing its fuse
  runs:
    - input: {requests: $dir/repairs-tuesday.csv}
      files:
        repairs-tuesday.csv: |
          Flat,Problem
          7,My key snapped off in the front door
          22,Water drips from the pipe under the sink
          14,None of the sockets in the bedroom has power
      expect:
        posts:
          - {path: /tickets, json: {flat: 7, trade: locksmith}}
          - {path: /tickets, json: {flat: 22, trade: plumber}}
          - {path: /tickets, json: {flat: 14, trade: electrician}}
  right: |
    async def main(trigger):
        for row in await read_sheet(trigger["requests"]):
            problem = row["Problem"]
            trade = "locksmith" if "key" in problem else "plumber" if "pipe" in problem else "electrician"
            await http_request("$api/tickets", "POST", {"flat": row["Flat"], "trade": trade})
  wrong: ['"locksmith" if', '"plumber" if']

- name: timesheet
  text: |-
    Contractors email us their timesheet as an attachment (always exactly one file).
    1. Open the attachment and total the Hours column.
    2. Reply to the sender with the total.
    3. Only if the total is more than 40, also post the sender's address and the total in Slack.
  sample:
    input:
      {from: sam@example.org, to: hours@example.com, subject: Timesheet, text: Here you go.,
       attachments: [$dir/hours-sam.csv]}
    files:
      hours-sam.csv: |
        Day,Hours
        Monday,8
        Tuesday,6.5
  runs:
    - input:
        {from: jo@example.org, to: hours@example.com, subject: My week, text: See attached.,
         attachments: [$dir/hours-jo.csv]}
      files:
        hours-jo.csv: |
          Day,Hours
          Monday,11
          Tuesday,12
          Wednesday,9.5
          Thursday,11
      expect:
        mail: [{to: jo@example.org, has: [43.5]}]
        slack: [{has: [jo@example.org, 43.5]}]
    - input:
        {from: val@example.org, to: hours@example.com, subject: Hours, text: Thanks.,
         attachments: [$dir/hours-val.csv]}
      files:
        hours-val.csv: |
          Day,Hours
          Thursday,7
          Friday,10
      expect:
        mail: [{to: val@example.org, has: [17]}]
  right: |
    async def main(trigger):
        total = sum(row["Hours"] for row in await read_sheet(trigger["attachments"][0]))
        await send_mail(trigger["from"], "Your timesheet", f"You worked {total} hours.")
        if total > 40:
            await send_slack(f"{trigger['from']} worked {total} hours.")
  wrong: ['total > 40', 'total > 0']

- name: recall
  text: >-
    When there is a safety recall I will provide the affected products. Request my approval ONCE, for the whole list.
    If I approve, set the stock of each of them to 0 in the shop. If I decline, change nothing and send a single
    email to quality@example.com naming those products. No email is needed when I approve.
  sample:
    input: {recalled: [Desk Lamp, Watering Can]}
  runs:
    - input: {recalled: [Blue Kettle, Blue Kettle XL]}
      approve: true
      expect: {approvals: 1, shop: {Blue Kettle: {stock: 0}, Blue Kettle XL: {stock: 0}}}
    - input: {recalled: [Linen Apron, Oak Bookend]}
      approve: false
      expect: {approvals: 1, mail: [{to: quality@example.com, has: [Linen Apron, Oak Bookend]}]}
  right: |
    async def main(trigger):
        names = ", ".join(trigger["recalled"])
        if await ask_approval(f"Take {names} out of stock?"):
            for name in trigger["recalled"]:
                await set_stock(product=name, stock=0)
        else:
            await send_mail("quality@example.com", "Recall declined", names)
  wrong: ['in trigger["recalled"]:', 'in trigger["recalled"][:1]:']

- name: guest-list
  text: >-
    People answer our summer party invite by email and they all word it diffrently. Work out from the message how
    many people are coming and add a row to $dir/guests.csv, with the senders address under Email and that number
    under People. Keep the rows that are allready in there!
  sample:
    input: {from: pat@example.org, to: party@example.com, subject: Party, text: We will be two., attachments: []}
    files:
      guests.csv: |
        Email,People
        max@example.org,1
  runs:
    - input:
        {from: noor@example.org, to: party@example.com, subject: "Re: Summer party", attachments: [],
         text: "What a nice idea! There will be five of us in all, and we should get there by 7."}
      files:
        guests.csv: |
          Email,People
          ira@example.org,2
          lou@example.org,4
      expect:
        sheets:
          guests.csv:
            - {Email: ira@example.org, People: 2}
            - {Email: lou@example.org, People: 4}
            - {Email: noor@example.org, People: 5}
  right: |
    async def main(trigger):
        people = 5 if "five" in trigger["text"] else 2
        rows = await read_sheet("$dir/guests.csv")
        await write_sheet("$dir/guests.csv", rows + [{"Email": trigger["from"], "People": people}])
  wrong: ['rows + ', '']

- name: late-parcels
  text: >-
    For every parcel in the dispatch sheet, look it up at $api/track/ followed by its tracking code. The carrier
    answers e.g. {"state": "delayed", "eta": "Friday"}. Where the state is delayed, email that parcel's recipient
    and tell them the eta. Nobody else should get a mail.
  sample:
    input: {dispatch: $dir/dispatch-a.csv}
    files:
      dispatch-a.csv: |
        Tracking code,Recipient
        PK104,una@example.org
        PK105,wes@example.org
  runs:
    - input: {dispatch: $dir/dispatch-b.csv}
      api:
        /track/PK310: {state: delayed, eta: Wednesday}
        /track/PK311: {state: on time, eta: Monday}
        /track/PK312: {state: delayed, eta: Saturday}
      files:
        dispatch-b.csv: |
          Tracking code,Recipient
          PK310,ada@example.org
          PK311,ben@example.org
          PK312,cy@example.org
      expect:
        mail: [{to: ada@example.org, has: [Wednesday]}, {to: cy@example.org, has: [Saturday]}]
  right: |
    async def main(trigger):
        for row in await read_sheet(trigger["dispatch"]):
            parcel = (await http_request("$api/track/" + row["Tracking code"]))["body"]
            if parcel["state"] == "delayed":
                await send_mail(row["Recipient"], "Your parcel is late", f"It should arrive on {parcel['eta']}.")
  wrong: ['== "delayed"', '!= "delivered"']

- name: new-starter
  text: >-
    HR fills in a form for each new starter, with some rough notes about them. I'd like those notes turned into a
    friendly introduction of two or three sentences that includes the person's name. Show it to me for approval,
    and if I OK it, post it on Slack as one message. If not, drop it.
  sample:
    input: {name: Tam, notes: "joins accounts, used to work at a bank, likes chess"}
  runs:
    - input: &starter {name: Marlow, notes: "new warehouse supervisor, keeps bees"}
      approve: true
      expect:
        approvals: 1
        slack: [{has: [Marlow], words: 12, any: [warehouse, bees, beekeep]}]
    - input: *starter
      approve: false
      expect: {approvals: 1}
  right: |
    async def main(trigger):
        text = f"Please welcome {trigger['name']}, who starts with us this week. In short: {trigger['notes']}."
        if await ask_approval(f"Post this? {text}"):
            await send_slack(text)
  wrong: ['send_slack(text)', 'send_slack(trigger["notes"])']

- name: stocktake
  text: >-
    Stocktake. Compare each count in the sheet with the shop's stock. Only the products where they differ go in
    $dir/differences.csv, columns Product, Shop, Counted. Do not change the shop. Return the number of products
    that differ.
  sample:
    input: {counts: $dir/count-june.csv}
    files:
      count-june.csv: |
        Product,Counted
        Blue Kettle,11
        Linen Apron,21
  runs:
    - input: {counts: $dir/count-december.csv}
      files:
        count-december.csv: |
          Product,Counted
          Desk Lamp,27
          Oak Bookend,8
          Watering Can,19
      expect:
        sheets:
          differences.csv:
            - {Product: Desk Lamp, Shop: 30, Counted: 27}
            - {Product: Watering Can, Shop: 17, Counted: 19}
        outputs: {has: [2]}
  right: |
    async def main(trigger):
        rows = []
        for row in await read_sheet(trigger["counts"]):
            stock = (await check_stock(product=row["Product"]))["stock"]
            if stock != row["Counted"]:
                rows.append({"Product": row["Product"], "Shop": stock, "Counted": row["Counted"]})
        await write_sheet("$dir/differences.csv", rows)
        return len(rows)
  wrong: ['stock != ', 'stock > ']
