"""Other words that a redesign might use for the tasks' controls. Model-labelled."""

_WORDS = """
Save: Submit | Apply | Save changes
Save changes: Update | Apply
Save draft: Keep as draft | Save for later
Create: Add | Save
Update: Save | Apply changes
Publish: Go live | Publish now
Unpublish: Take offline | Withdraw
Delete: Remove | Erase
Edit: Modify | Change details
Rename: Change name
Cut: Move
Paste: Paste here
Go: Run | Apply
Choose: Add selected | Select
Search: Find | Filter
More: Actions | Options
More actions: Options | Row menu
Yes, I'm sure: Confirm | Yes, delete
Yes, delete it: Confirm deletion | Delete
Yes, unpublish it: Confirm | Unpublish
Products: Items | Catalogue
Orders: Purchases | Sales orders
Users: Accounts | People
Categories: Product categories | Departments
Invoices: Bills | Billing
Settings: Preferences | Configuration
Images: Pictures | Photos
Documents: Files
Authors: Writers
Redirects: Forwarding
Promote: SEO | Promotion
Add product: New product | Create product
Add user: New user | Create account
Add author: New author | Create author
Add redirect: New redirect
Add an image: Upload image | New image
Add a document: Upload document | New document
New customer: Add customer | Create client
New invoice: Add invoice | Create bill
New Folder: Create directory
Upload Files: Import files
Mark paid: Record payment | Set as paid
Go to next page: Next | Next page
Next month: Following month
Name: Full name | Display name
Title: Heading | Page title
Title tag: SEO title
Intro: Introduction | Summary
Price: Unit price | Cost
Amount: Total | Sum
Number: Reference | No.
Customer: Client | Buyer
Category: Department | Product category
Plan: Subscription | Tier
Country: Country or region | Location
Notes: Comments | Remarks
Available from: On sale from | Availability date
Action: Bulk action | With selected
Active: Enabled
Username: Login name | User ID
First name: Given name | Forename
Last name: Surname | Family name
Email: E-mail address | Contact email
Email address: E-mail | Contact email
Password confirmation: Repeat password | Confirm password
Invoice footer: Footer text | Note on invoices
Issues: Tickets | Tasks
New Issue: Open a ticket
Create Issue: Submit issue
Close Issue: Mark as closed
Comment: Reply | Post comment
Labels: Tags
New Repository: New project
Create Repository: Create project
Description: Summary
New Milestone: Add milestone
Collaborators: Members
Add Collaborator: Invite
Commit Changes: Save changes
Redirect from: Old path | Source
Redirect to any URL: Destination URL
"""
SYNONYMS = {
    label: others.split(" | ") for label, others in (line.split(": ") for line in _WORDS.strip().splitlines())
}
