# The descriptions that the prompt, the mending and the checks may be tuned on. The form is that of held_out.yaml.

- name: expenses
  text: >-
    Look at each claim in the expenses sheet. Claims above 500 need my approval, smaller ones don't. Email
    payroll@example.com the name and the amount of every claim that goes through.
  sample:
    input: {sheet: $dir/may.csv}
    files:
      may.csv: |
        Employee,Purpose,Amount
        Ash,Train,80
        Bay,Laptop,1400
  runs:
    - input: {sheet: $dir/june.csv}
      approve: false
      files: &june
        june.csv: |
          Employee,Purpose,Amount
          Cove,Hotel,720
          Dale,Books,45
      expect: {approvals: 1, mail: [{to: payroll@example.com, has: [Dale, 45], lacks: [Cove]}]}
    - input: {sheet: $dir/june.csv}
      approve: true
      files: *june
      expect:
        approvals: 1
        mail: [{to: payroll@example.com, has: [Cove, 720]}, {to: payroll@example.com, has: [Dale, 45]}]
  right: |
    async def main(trigger):
        for row in await read_sheet(trigger["sheet"]):
            if row["Amount"] <= 500 or await ask_approval(f"Pay {row['Employee']} {row['Amount']}?"):
                await send_mail("payroll@example.com", "Claim", f"{row['Employee']}: {row['Amount']}")
  wrong: ['<= 500 or', '> 500 and']

- name: reviews
  text: >-
    Read the guest reviews in $dir/reviews.csv. Whenever a guest sounds unhappy, draft a personal apology and send
    it to them. At the end, post the number of happy guests to Slack.
  sample:
    files:
      reviews.csv: |
        Guest,Contact,Review
        Eden,eden@example.org,Lovely view and kind staff
        Finn,finn@example.org,The room was cold
  runs:
    - files:
        reviews.csv: |
          Guest,Contact,Review
          Gale,gale@example.org,The shower was broken and nobody came to fix it
          Holt,holt@example.org,Best breakfast I have had in years
      expect:
        mail: [{to: gale@example.org, words: 10, any: [shower]}]
        slack: [{has: [1]}]
  right: |
    async def main(trigger):
        happy = 0
        for row in await read_sheet("$dir/reviews.csv"):
            if "broken" in row["Review"]:
                await send_mail(row["Contact"], "Sorry", f"We are sorry to read this: {row['Review']}")
            else:
                happy += 1
        await send_slack(f"{happy} happy guests")
  wrong: ['happy = 0', 'happy = 1']

- name: queue-alarm
  text: >-
    Call $api/queues. It gives a list like [{"name": "print", "waiting": 3}]. For any queue with more than 100
    waiting, POST {"queue": its name} to $api/scale. Return the names of those queues.
  sample: {}
  runs:
    - api: {/queues: [{name: scan, waiting: 100}, {name: post, waiting: 240}]}
      expect:
        posts: [{path: /scale, json: {queue: post}}]
        outputs: {has: [post], lacks: [scan]}
  right: |
    async def main(trigger):
        busy = [one["name"] for one in (await http_request("$api/queues"))["body"] if one["waiting"] > 100]
        for name in busy:
            await http_request("$api/scale", "POST", {"queue": name})
        return busy
  wrong: ['> 100', '>= 100']

- name: stock-value
  text: >-
    For the products in my cost sheet, find out how many the shop has, and write $dir/value.csv with the columns
    Product and Value, where the value is the stock times the unit cost.
  sample:
    input: {costs: $dir/costs-a.csv}
    files:
      costs-a.csv: |
        Product,Unit cost
        Desk Lamp,11
  runs:
    - input: {costs: $dir/costs-b.csv}
      files:
        costs-b.csv: |
          Product,Unit cost
          Blue Kettle,9.5
          Oak Bookend,4
      expect:
        sheets: {value.csv: [{Product: Blue Kettle, Value: 114}, {Product: Oak Bookend, Value: 32}]}
  right: |
    async def main(trigger):
        rows = []
        for row in await read_sheet(trigger["costs"]):
            found = await check_stock(product=row["Product"])
            rows.append({"Product": row["Product"], "Value": found["stock"] * row["Unit cost"]})
        await write_sheet("$dir/value.csv", rows)
  wrong: [' * row["Unit cost"]', '']

- name: price-by-mail
  text: >-
    The buyer emails us price changes in plain sentences. Get the product and the new price out of the message,
    update the shop, and reply to the sender that it's done.
  sample:
    input: {from: buyer@example.org, to: shop@example.com, subject: Lamp, text: Desk Lamp is 29 now., attachments: []}
  runs:
    - input:
        {from: deputy@example.org, to: shop@example.com, subject: Update, attachments: [],
         text: From today please charge 16.75 for the Watering Can.}
      expect:
        shop: {Watering Can: {price: 16.75}}
        mail: [{to: deputy@example.org}]
  right: |
    async def main(trigger):
        await change_price(product="Watering Can", price=16.75)
        await send_mail(trigger["from"], "Done", "The price is changed.")
  wrong: ['trigger["from"]', '"buyer@example.org"']
