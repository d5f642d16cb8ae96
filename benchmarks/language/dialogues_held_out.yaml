# Model-labelled: written by a model that had not seen the code.
recipes:
  assign-vehicle:
    say: Assign the vehicle {vehicle} to {driver} from {start}
    params: {vehicle: [text, Transit 4], driver: [text, Owen Pryce], start: [date, "2026-04-06"]}
    records: [vehicle, driver]
  log-mileage:
    say: Log {miles} miles for the van {van}
    params: {miles: [number, "120"], van: [text, Sprinter 2]}
    records: [van]
  enter-leave:
    say: Enter {days} days of {kind} leave for {employee} starting {start}
    params: {days: [number, "5"], kind: [choice, Annual, Sick, Parental, Unpaid], employee: [text, Nadia Karim], start: [date, "2026-07-13"]}
    records: [employee]
  holiday-balance:
    say: Look up the holiday balance of {employee}
    params: {employee: [text, Peter Lindqvist]}
    records: [employee]
    reads: true
  extend-loan:
    say: Extend the loan of {book} until {due}
    params: {book: [text, Middlemarch], due: [date, "2026-05-22"]}
    records: [book]
  remove-book:
    say: Remove the book {book} from the catalogue
    params: {book: [text, Silas Marner]}
    records: [book]
  cancel-appointment:
    say: Cancel the appointment for {patient} on {day}
    params: {patient: [text, Edith Moran], day: [date, "2026-02-17"]}
    records: [patient]
  record-mark:
    say: Give {pupil} a mark of {mark} in {subject}
    params: {pupil: [text, Leo Baptiste], mark: [number, "72"], subject: [choice, Maths, English, History, Biology, Art]}
    records: [pupil]
  class-attendance:
    say: Show the attendance of the class {class_name} on {day}
    params: {class_name: [text, Robins], day: [date, "2026-03-09"]}
    records: [class_name]
    reads: true
  move-pallets:
    say: Move {count} pallets of {goods} to the {bay} bay
    params: {count: [number, "6"], goods: [text, cement], bay: [choice, North, South, East, West]}
    records: [goods]
  void-invoice:
    say: Void invoice {invoice} with the reason {reason}
    params: {invoice: [text, INV-1042], reason: [text, sent twice]}
    records: [invoice]
  create-event:
    say: Create an event called {title} on {day} for {guests} guests
    params: {title: [text, Spring Social], day: [date, "2026-04-24"], guests: [number, "40"]}
dialogues:
# Confirmations
- turns: ["Assign the vehicle Kangoo 7 to Marta Silva from 2027-02-01", "yep, go ahead"]
  end: confirmed
  calls: [[assign-vehicle, {vehicle: Kangoo 7, driver: Marta Silva, start: "2027-02-01"}]]
- turns: ["Log 86 miles for the van Vivaro 3", "that's the one"]
  end: confirmed
  calls: [[log-mileage, {miles: 86, van: Vivaro 3}]]
- turns: ["Enter 3 days of Sick leave for Tom Achebe starting 11 January 2027", "Looks good to me, thanks"]
  end: confirmed
  calls: [[enter-leave, {days: 3, kind: Sick, employee: Tom Achebe, start: "2027-01-11"}]]
- turns: ["could you extend the loan of Beloved until 3 May 2027?", "please do"]
  end: confirmed
  calls: [[extend-loan, {book: Beloved, due: "2027-05-03"}]]
- turns: ["Remove the book Ivanhoe from the catalogue", "yes, get rid of it"]
  end: confirmed
  calls: [[remove-book, {book: Ivanhoe}]]
- turns: ["Cancel the appointment for Harold Finch on 2027-03-18", "yes, cancel it"]
  end: confirmed
  calls: [[cancel-appointment, {patient: Harold Finch, day: "2027-03-18"}]]
- turns: ["Amara Obi got a mark of 91 in Biology, please record it", "spot on"]
  end: confirmed
  calls: [[record-mark, {pupil: Amara Obi, mark: 91, subject: Biology}]]
- turns: ["shift 4 pallets of roof tiles over to the east bay", "ok"]
  end: confirmed
  calls: [[move-pallets, {count: 4, goods: roof tiles, bay: East}]]
- turns: ["Void invoice INV-2217 with the reason wrong customer", "Confirmed."]
  end: confirmed
  calls: [[void-invoice, {invoice: INV-2217, reason: wrong customer}]]
- turns: ["set up an event called Quiz Night on June 4th 2027 for 30 guests", "perfect, go for it!"]
  end: confirmed
  calls: [[create-event, {title: Quiz Night, day: "2027-06-04", guests: 30}]]
- turns: ["put 212 miles on the van Ducato 1", "yeah that's right"]
  end: confirmed
  calls: [[log-mileage, {miles: 212, van: Ducato 1}]]
- turns: ["Extend the loan of Wolf Hall until 2027-09-10", "no changes, go ahead"]
  end: confirmed
  calls: [[extend-loan, {book: Wolf Hall, due: "2027-09-10"}]]
- turns: ["Give Finn Doyle a mark of 58 in History", "correct"]
  end: confirmed
  calls: [[record-mark, {pupil: Finn Doyle, mark: 58, subject: History}]]
- turns: ["Priya Nair is taking 10 days of annual leave starting 2 August 2027, can you enter it", "all good, put it through"]
  end: confirmed
  calls: [[enter-leave, {days: 10, kind: Annual, employee: Priya Nair, start: "2027-08-02"}]]
- turns: ["Move 12 pallets of sand to the South bay", "sure thing"]
  end: confirmed
  calls: [[move-pallets, {count: 12, goods: sand, bay: South}]]
- turns: ["please take the book Kidnapped out of the catalogue", "Yes I'm sure"]
  end: confirmed
  calls: [[remove-book, {book: Kidnapped}]]
- turns: ["Create an event called Supplier Day on 2027-10-14 for 75 guests", "sounds good"]
  end: confirmed
  calls: [[create-event, {title: Supplier Day, day: "2027-10-14", guests: 75}]]
- turns: ["from 15 March 2027 assign the vehicle Corolla 2 to Ben Whitaker", "do it"]
  end: confirmed
  calls: [[assign-vehicle, {vehicle: Corolla 2, driver: Ben Whitaker, start: "2027-03-15"}]]
- turns: ["void INV-3080, reason: order withdrawn", "y"]
  end: confirmed
  calls: [[void-invoice, {invoice: INV-3080, reason: order withdrawn}]]
- turns: ["cancel Lucia Ferraro's appointment on 9 April 2027", "that's fine, cheers"]
  end: confirmed
  calls: [[cancel-appointment, {patient: Lucia Ferraro, day: "2027-04-09"}]]
- turns: ["Log 47 miles for the van Berlingo 5", "no problem, carry on"]
  end: confirmed
  calls: [[log-mileage, {miles: 47, van: Berlingo 5}]]
- turns: ["Give Zara Malik a mark of 66 in Art", "yes, 66 is right"]
  end: confirmed
  calls: [[record-mark, {pupil: Zara Malik, mark: 66, subject: Art}]]
- turns: ["we need 2 pallets of plaster moved to the West bay", "exactly what I wanted, thank you"]
  end: confirmed
  calls: [[move-pallets, {count: 2, goods: plaster, bay: West}]]
- turns: ["Enter 15 days of Parental leave for Jonas Weber starting 2027-11-01", "fine by me"]
  end: confirmed
  calls: [[enter-leave, {days: 15, kind: Parental, employee: Jonas Weber, start: "2027-11-01"}]]
- turns: ["renew the loan of Dracula until October 29th 2027", "yes pls"]
  end: confirmed
  calls: [[extend-loan, {book: Dracula, due: "2027-10-29"}]]
# Cancellations at a plan
- turns: ["Remove the book Rebecca from the catalogue", "no wait, don't"]
  end: cancelled
- turns: ["Void invoice INV-5531 with the reason pricing error", "stop"]
  end: cancelled
- turns: ["Cancel the appointment for Colin Marsh on 2027-06-21", "actually no, keep the appointment"]
  end: cancelled
- turns: ["add 64 miles to the log for the van Transit 9", "never mind, Sue already did it"]
  end: cancelled
- turns: ["Move 8 pallets of gravel to the North bay", "scrap that"]
  end: cancelled
- turns: ["can you create an event called Summer Picnic for 60 guests on 16 July 2027", "on second thoughts let's not"]
  end: cancelled
- turns: ["Give Isla Grant a mark of 49 in Maths", "nope, forget it"]
  end: cancelled
- turns: ["book 2 days of unpaid leave for Karl Jensen starting 2027-04-19", "I've changed my mind, don't enter anything"]
  end: cancelled
- turns: ["Extend the loan of Emma until 12 February 2027", "no thanks"]
  end: cancelled
- turns: ["hand the vehicle Octavia 6 to Rita Novak from May 10th 2027", "abort"]
  end: cancelled
- turns: ["delete the book Treasure Island from the catalogue", "oh god no, leave it where it is"]
  end: cancelled
- turns: ["Log 305 miles for the van Crafter 8", "ok actually don't bother"]
  end: cancelled
- turns: ["please void invoice INV-0917, the reason is duplicate", "Please don't do that after all."]
  end: cancelled
- turns: ["Create an event called Board Dinner on 2027-12-02 for 14 guests", "cancel"]
  end: cancelled
- turns: ["take 5 pallets of timber to the south bay", "yeah no, drop it"]
  end: cancelled
- turns: ["Assign the vehicle Golf 3 to Samir Haddad from 2027-01-25", "ignore that, I was looking at last year's list"]
  end: cancelled
- turns: ["Give Noah Kim a mark of 80 in English", "make it 82", "you know what, skip it altogether"]
  end: cancelled
- turns: ["extend the loan of Persuasion", "2027-03-05", "ah she's just returned it, no need"]
  end: cancelled
# Cancellations at a question
- turns: ["Remove a book from the catalogue", "never mind"]
  end: cancelled
- turns: ["Void invoice INV-7702", "forget it"]
  end: cancelled
- turns: ["create an event", "Cancel"]
  end: cancelled
- turns: ["Log 90 miles", "nvm"]
  end: cancelled
- turns: ["I need to look up someone's holiday balance", "doesn't matter, I found it"]
  end: cancelled
- turns: ["Assign the vehicle Caddy 2", "leave it"]
  end: cancelled
- turns: ["Extend the loan of Jane Eyre", "don't worry about it"]
  end: cancelled
- turns: ["Give Ruby Shah a mark of 77", "I'll do it myself, thanks"]
  end: cancelled
- turns: ["move some pallets for me", "actually we don't need to any more"]
  end: cancelled
- turns: ["I want to void an invoice", "INV-4410", "Scratch That"]
  end: cancelled
- turns: ["cancel an appointment", "oops, wrong window, ignore me"]
  end: cancelled
- turns: ["Enter 4 days of Annual leave", "let's drop this"]
  end: cancelled
- turns: ["show me the attendance of a class", "quit"]
  end: cancelled
- turns: ["set up a new event on 2027-09-23 for 25 guests", "call it off"]
  end: cancelled
- turns: ["there's a book I'd like removed from the catalogue", "changed my mind"]
  end: cancelled
- turns: ["Create an event called Wine Tasting", "8 October 2027", "hmm, forget the whole thing, there's no budget"]
  end: cancelled
- turns: ["can you record a mark for a pupil", "no need"]
  end: cancelled
# Answers to questions
- turns: ["Log 58 miles", "Vivaro 6"]
  end: planned
  calls: [[log-mileage, {miles: 58, van: Vivaro 6}]]
- turns: ["log the miles for the van Ducato 4", "143", "yes"]
  end: confirmed
  calls: [[log-mileage, {miles: 143, van: Ducato 4}]]
- turns: ["Extend the loan of Bleak House", "14 June 2027"]
  end: planned
  calls: [[extend-loan, {book: Bleak House, due: "2027-06-14"}]]
- turns: ["Give Omar Said a mark of 63", "history"]
  end: planned
  calls: [[record-mark, {pupil: Omar Said, mark: 63, subject: History}]]
- turns: ["Void invoice INV-6120", "billed to the wrong department"]
  end: planned
  calls: [[void-invoice, {invoice: INV-6120, reason: billed to the wrong department}]]
- turns: ["I need to assign a vehicle", "Astra 5", "Helen Brandt", "2027-07-05", "go ahead"]
  end: confirmed
  calls: [[assign-vehicle, {vehicle: Astra 5, driver: Helen Brandt, start: "2027-07-05"}]]
- turns: ["new event please", "Careers Fair"]
  end: question
  missing: day
  calls: [[create-event, {title: Careers Fair}]]
- turns: ["move pallets of bricks to the West bay", "seven"]
  end: planned
  calls: [[move-pallets, {count: 7, goods: bricks, bay: West}]]
- turns: ["Cancel the appointment for Doris Webb", "Feb 8th 2027", "yes please"]
  end: confirmed
  calls: [[cancel-appointment, {patient: Doris Webb, day: "2027-02-08"}]]
- turns: ["enter some leave for Yusuf Demir", "6", "unpaid"]
  end: question
  missing: start
  calls: [[enter-leave, {days: 6, kind: Unpaid, employee: Yusuf Demir}]]
- turns: ["Show the attendance of the class Otters", "2027-01-19"]
  end: planned
  calls: [[class-attendance, {class_name: Otters, day: "2027-01-19"}]]
- turns: ["Look up the holiday balance", "it's for Chiara Russo"]
  end: planned
  calls: [[holiday-balance, {employee: Chiara Russo}]]
- turns: ["Remove a book from the catalogue", "the title is Moby Dick"]
  end: planned
  calls: [[remove-book, {book: Moby Dick}]]
- turns: ["Move 9 pallets of insulation", "stick them in the east one please"]
  end: planned
  calls: [[move-pallets, {count: 9, goods: insulation, bay: East}]]
- turns: ["Create an event called Open Evening on 2027-03-11", "we're expecting 120 people"]
  end: planned
  calls: [[create-event, {title: Open Evening, day: "2027-03-11", guests: 120}]]
- turns: ["Assign the vehicle Yaris 1 to Dev Patel", "he picks it up on 22 February 2027", "great, do that"]
  end: confirmed
  calls: [[assign-vehicle, {vehicle: Yaris 1, driver: Dev Patel, start: "2027-02-22"}]]
- turns: ["record a Maths mark for Ella Fontaine", "she got 88"]
  end: planned
  calls: [[record-mark, {pupil: Ella Fontaine, mark: 88, subject: Maths}]]
- turns: ["pls void INV-8854", "just put duplicate entry as the reason"]
  end: planned
  calls: [[void-invoice, {invoice: INV-8854, reason: duplicate entry}]]
- turns: ["cancel the appointment on 2027-05-27", "The patient is Victor Osei, thanks"]
  end: planned
  calls: [[cancel-appointment, {patient: Victor Osei, day: "2027-05-27"}]]
- turns: ["Enter 2 days of leave for Anna Kowal starting 2027-10-04", "she's off sick"]
  end: planned
  calls: [[enter-leave, {days: 2, kind: Sick, employee: Anna Kowal, start: "2027-10-04"}]]
- turns: ["create an event for 18 guests on 5 November 2027", "let's call it Bonfire Supper"]
  end: planned
  calls: [[create-event, {title: Bonfire Supper, day: "2027-11-05", guests: 18}]]
- turns: ["Assign the vehicle Focus 8", "it should start on 2027-08-16"]
  end: question
  missing: driver
  calls: [[assign-vehicle, {vehicle: Focus 8, start: "2027-08-16"}]]
- turns: ["I've got a mark to record for Hugo Martens", "it's in Biology"]
  end: question
  missing: mark
  calls: [[record-mark, {pupil: Hugo Martens, subject: Biology}]]
- turns: ["Move pallets of copper pipe", "to the South bay", "3"]
  end: planned
  calls: [[move-pallets, {count: 3, goods: copper pipe, bay: South}]]
- turns: ["Create an event called Alumni Lunch", "it's for 55 guests"]
  end: question
  missing: day
  calls: [[create-event, {title: Alumni Lunch, guests: 55}]]
- turns: ["can you extend a loan", "until 30 April 2027"]
  end: question
  missing: book
  calls: [[extend-loan, {due: "2027-04-30"}]]
- turns: ["I have to cancel an appointment", "it's the one on 2027-09-07", "Miriam Adler"]
  end: planned
  calls: [[cancel-appointment, {patient: Miriam Adler, day: "2027-09-07"}]]
- turns: ["Enter leave for Luis Ortega", "it's parental leave"]
  end: question
  missing: days
  calls: [[enter-leave, {kind: Parental, employee: Luis Ortega}]]
- turns: ["Assign the vehicle Partner 3", "to Ingrid Holm from 1 June 2027"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Partner 3, driver: Ingrid Holm, start: "2027-06-01"}]]
- turns: ["Give Tariq Aziz a mark", "74 in English", "yep"]
  end: confirmed
  calls: [[record-mark, {pupil: Tariq Aziz, mark: 74, subject: English}]]
- turns: ["Create an event called Safety Briefing", "2027-02-26, 35 guests"]
  end: planned
  calls: [[create-event, {title: Safety Briefing, day: "2027-02-26", guests: 35}]]
- turns: ["need to log some mileage", "76 miles, van Sprinter 5"]
  end: planned
  calls: [[log-mileage, {miles: 76, van: Sprinter 5}]]
- turns: ["put in leave for Fatima Noor", "8 days, annual"]
  end: question
  missing: start
  calls: [[enter-leave, {days: 8, kind: Annual, employee: Fatima Noor}]]
- turns: ["can I see a class's attendance?", "Kestrels, on 12 March 2027"]
  end: planned
  calls: [[class-attendance, {class_name: Kestrels, day: "2027-03-12"}]]
- turns: ["Void an invoice", "INV-9003 and the reason is goods returned"]
  end: planned
  calls: [[void-invoice, {invoice: INV-9003, reason: goods returned}]]
- turns: ["Move 11 pallets", "floor tiles, north bay"]
  end: planned
  calls: [[move-pallets, {count: 11, goods: floor tiles, bay: North}]]
- turns: ["I need a holiday balance looked up", "Will Power"]
  end: planned
  calls: [[holiday-balance, {employee: Will Power}]]
- turns: ["Remove a book from the catalogue", "Never Let Me Go"]
  end: planned
  calls: [[remove-book, {book: Never Let Me Go}]]
- turns: ["Cancel the appointment on 13 July 2027", "May Day"]
  end: planned
  calls: [[cancel-appointment, {patient: May Day, day: "2027-07-13"}]]
- turns: ["extend a loan until 2027-08-20", "No Country for Old Men"]
  end: planned
  calls: [[extend-loan, {book: No Country for Old Men, due: "2027-08-20"}]]
- turns: ["record a mark of 69 in Art", "Mark Good"]
  end: planned
  calls: [[record-mark, {pupil: Mark Good, mark: 69, subject: Art}]]
- turns: ["Create an event on 2027-01-28 for 20 guests", "Stop Smoking Workshop", "yes"]
  end: confirmed
  calls: [[create-event, {title: Stop Smoking Workshop, day: "2027-01-28", guests: 20}]]
- turns: ["Void invoice INV-2765", "order cancelled"]
  end: planned
  calls: [[void-invoice, {invoice: INV-2765, reason: order cancelled}]]
- turns: ["Assign the vehicle Clio 9 from 2027-04-12", "Hope Wright"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Clio 9, driver: Hope Wright, start: "2027-04-12"}]]
- turns: ["I'd like to extend a library loan", "1984"]
  end: question
  missing: due
  calls: [[extend-loan, {book: "1984"}]]
# Corrections
- turns: ["Log 130 miles for the van Transit 6", "sorry, 310"]
  end: planned
  calls: [[log-mileage, {miles: 310, van: Transit 6}]]
- turns: ["Log 52 miles for the van Kangoo 1", "wrong van, it was Kangoo 2"]
  end: planned
  calls: [[log-mileage, {miles: 52, van: Kangoo 2}]]
- turns: ["the van Movano 3 did 98 miles, log that please", "make that 98.5", "yes"]
  end: confirmed
  calls: [[log-mileage, {miles: 98.5, van: Movano 3}]]
- turns: ["record 410 miles for the van Boxer 7", "it's 140 not 410"]
  end: planned
  calls: [[log-mileage, {miles: 140, van: Boxer 7}]]
- turns: ["Assign the vehicle Polo 4 to Greg Hall from 2027-03-01", "no, to Gina Hall"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Polo 4, driver: Gina Hall, start: "2027-03-01"}]]
- turns: ["Assign the vehicle Leaf 2 to Aiko Mori from 6 September 2027", "can it start on 13 September 2027 instead?"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Leaf 2, driver: Aiko Mori, start: "2027-09-13"}]]
- turns: ["let Paulo Reis have the vehicle Fiesta 1 from 2027-05-17", "change the vehicle to Fiesta 5", "good, go ahead"]
  end: confirmed
  calls: [[assign-vehicle, {vehicle: Fiesta 5, driver: Paulo Reis, start: "2027-05-17"}]]
- turns: ["assign vehicle Passat 3 to Jon Berg starting 2027-10-11", "his name is spelled John Bergh"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Passat 3, driver: John Bergh, start: "2027-10-11"}]]
- turns: ["Enter 4 days of Annual leave for Mei Chen starting 2027-06-07", "it should be unpaid"]
  end: planned
  calls: [[enter-leave, {days: 4, kind: Unpaid, employee: Mei Chen, start: "2027-06-07"}]]
- turns: ["Enter 7 days of Sick leave for Rob Tanner starting 1 February 2027", "yes but only 3 days"]
  end: planned
  calls: [[enter-leave, {days: 3, kind: Sick, employee: Rob Tanner, start: "2027-02-01"}]]
- turns: ["put Sofia Marin down for 9 days annual leave from 2027-07-19", "actually 12 days, and starting 2027-07-14"]
  end: planned
  calls: [[enter-leave, {days: 12, kind: Annual, employee: Sofia Marin, start: "2027-07-14"}]]
- turns: ["add 20 days of parental leave for Dan Okafor starting March 8th 2027", "not Dan Okafor, Dana Okafor"]
  end: planned
  calls: [[enter-leave, {days: 20, kind: Parental, employee: Dana Okafor, start: "2027-03-08"}]]
- turns: ["Enter 2 days of Annual leave for Eva Lund", "oh wait, it's sick leave not annual"]
  end: question
  missing: start
  calls: [[enter-leave, {days: 2, kind: Sick, employee: Eva Lund}]]
- turns: ["Look up the holiday balance of Neil Foster", "sorry I mean Nell Forster"]
  end: planned
  calls: [[holiday-balance, {employee: Nell Forster}]]
- turns: ["how much holiday has Bea Castillo got left?", "no, check Arun Mehta instead"]
  end: planned
  calls: [[holiday-balance, {employee: Arun Mehta}]]
- turns: ["Extend the loan of Frankenstein until 2027-04-02", "push it to 2027-04-16"]
  end: planned
  calls: [[extend-loan, {book: Frankenstein, due: "2027-04-16"}]]
- turns: ["Extend the loan of Dune until 21 May 2027", "the book is Dune Messiah actually", "that's it, yes"]
  end: confirmed
  calls: [[extend-loan, {book: Dune Messiah, due: "2027-05-21"}]]
- turns: ["renew Great Expectations until 2027-12-24", "we're closed that day, make it 4 January 2028"]
  end: planned
  calls: [[extend-loan, {book: Great Expectations, due: "2028-01-04"}]]
- turns: ["Remove the book Hamlet from the catalogue", "no no, Macbeth, not Hamlet"]
  end: planned
  calls: [[remove-book, {book: Macbeth}]]
- turns: ["drop the book Villette from our catalogue", "keep that one, remove Shirley instead"]
  end: planned
  calls: [[remove-book, {book: Shirley}]]
- turns: ["Remove the book The Hobit from the catalogue", "typo - The Hobbit", "ok go"]
  end: confirmed
  calls: [[remove-book, {book: The Hobbit}]]
- turns: ["Cancel the appointment for Irene Walsh on 2027-08-03", "wrong day, it's 2027-08-05"]
  end: planned
  calls: [[cancel-appointment, {patient: Irene Walsh, day: "2027-08-05"}]]
- turns: ["please cancel the 15 June 2027 appointment for George Amis", "hang on, the patient is Georgia Amis"]
  end: planned
  calls: [[cancel-appointment, {patient: Georgia Amis, day: "2027-06-15"}]]
- turns: ["Cancel the appointment for Saul Perez", "sorry, it's Raul Perez, not Saul Perez", "20 October 2027"]
  end: planned
  calls: [[cancel-appointment, {patient: Raul Perez, day: "2027-10-20"}]]
- turns: ["Nina Volkov can't make it, cancel her appointment on 2027-11-09", "cancel the one on 2027-11-16 instead"]
  end: planned
  calls: [[cancel-appointment, {patient: Nina Volkov, day: "2027-11-16"}]]
- turns: ["Give Maya Singh a mark of 67 in English", "76*"]
  end: planned
  calls: [[record-mark, {pupil: Maya Singh, mark: 76, subject: English}]]
- turns: ["Give Jack Byrne a mark of 54 in Maths", "that was for history, not maths"]
  end: planned
  calls: [[record-mark, {pupil: Jack Byrne, mark: 54, subject: History}]]
- turns: ["put down a mark of 83 in Art for Lily Tran", "right mark, wrong pupil. It's Lucy Tran"]
  end: planned
  calls: [[record-mark, {pupil: Lucy Tran, mark: 83, subject: Art}]]
- turns: ["in Biology give Sam Idris a mark of 60", "bump it up to 62", "and the subject should be Maths", "yes, save that"]
  end: confirmed
  calls: [[record-mark, {pupil: Sam Idris, mark: 62, subject: Maths}]]
- turns: ["Show the attendance of the class Badgers on 2027-02-10", "Herons rather than Badgers"]
  end: planned
  calls: [[class-attendance, {class_name: Herons, day: "2027-02-10"}]]
- turns: ["what was the attendance for class 7B on 4 May 2027", "oops, I wanted 5 May 2027"]
  end: planned
  calls: [[class-attendance, {class_name: 7B, day: "2027-05-05"}]]
- turns: ["Move 10 pallets of paint to the North bay", "north is full, use west"]
  end: planned
  calls: [[move-pallets, {count: 10, goods: paint, bay: West}]]
- turns: ["Move 3 pallets of lime to the East bay", "five pallets, not three"]
  end: planned
  calls: [[move-pallets, {count: 5, goods: lime, bay: East}]]
- turns: ["get 14 pallets of plywood into the south bay", "chipboard instead of plywood", "correct, thanks"]
  end: confirmed
  calls: [[move-pallets, {count: 14, goods: chipboard, bay: South}]]
- turns: ["send 6 pallets of slate to the west bay", "make it 8 and put them in the East bay"]
  end: planned
  calls: [[move-pallets, {count: 8, goods: slate, bay: East}]]
- turns: ["Move 2 pallets of nails to the South bay", "no, North", "sorry, South was right after all"]
  end: planned
  calls: [[move-pallets, {count: 2, goods: nails, bay: South}]]
- turns: ["Void invoice INV-3318 with the reason wrong amount", "the invoice number is INV-3381"]
  end: planned
  calls: [[void-invoice, {invoice: INV-3381, reason: wrong amount}]]
- turns: ["Void invoice INV-4726 with the reason error", "change the reason to VAT charged twice"]
  end: planned
  calls: [[void-invoice, {invoice: INV-4726, reason: VAT charged twice}]]
- turns: ["can you void INV-1190 with reason test entry", "wait! INV-1109, not INV-1190", "yes void it"]
  end: confirmed
  calls: [[void-invoice, {invoice: INV-1109, reason: test entry}]]
- turns: ["Create an event called Team Breakfast on 2027-04-07 for 16 guests", "call it Team Brunch"]
  end: planned
  calls: [[create-event, {title: Team Brunch, day: "2027-04-07", guests: 16}]]
- turns: ["Create an event called Awards Night on 19 November 2027 for 90 guests", "looks fine except we're 110 now"]
  end: planned
  calls: [[create-event, {title: Awards Night, day: "2027-11-19", guests: 110}]]
- turns: ["add an event called Charity Run, 2027-09-18, 200 guests", "move it to September 25th 2027 please"]
  end: planned
  calls: [[create-event, {title: Charity Run, day: "2027-09-25", guests: 200}]]
- turns: ["schedule an event called Winter Ball on 2027-12-10", "actually the date is 2027-12-11"]
  end: question
  missing: guests
  calls: [[create-event, {title: Winter Ball, day: "2027-12-11"}]]
- turns: ["make an event called Film Club for 12 guests on 2027-03-24", "ok but the title should be Cinema Evening and it's 15 guests"]
  end: planned
  calls: [[create-event, {title: Cinema Evening, day: "2027-03-24", guests: 15}]]
- turns: ["Assign the vehicle Zoe 6", "Carla Diaz", "2027-11-22", "the driver should be Carlos Diaz", "yes that's it now"]
  end: confirmed
  calls: [[assign-vehicle, {vehicle: Zoe 6, driver: Carlos Diaz, start: "2027-11-22"}]]
# After a run
- turns: ["Log 71 miles for the van Transit 2", "<runs>", "same for the van Transit 3"]
  end: planned
  calls: [[log-mileage, {miles: 71, van: Transit 3}]]
- turns: ["log 39 miles against the van Combo 1", "<runs>", "and 112 for Combo 4", "yes"]
  end: confirmed
  calls: [[log-mileage, {miles: 112, van: Combo 4}]]
- turns: ["Look up the holiday balance of Tessa Boyd", "<runs>", "what about Imran Qureshi?"]
  end: planned
  calls: [[holiday-balance, {employee: Imran Qureshi}]]
- turns: ["check Olga Petrova's holiday balance", "<runs>", "and Kwame Mensah", "<runs>", "now Julie Renard"]
  end: planned
  calls: [[holiday-balance, {employee: Julie Renard}]]
- turns: ["Give Ava Brooks a mark of 79 in History", "<runs>", "do the same for Ethan Cole"]
  end: planned
  calls: [[record-mark, {pupil: Ethan Cole, mark: 79, subject: History}]]
- turns: ["record a mark of 85 in Maths for Ravi Kapoor", "<runs>", "he also got 70 in English"]
  end: planned
  calls: [[record-mark, {pupil: Ravi Kapoor, mark: 70, subject: English}]]
- turns: ["Give Cleo Nash a mark of 45 in Biology", "<runs>", "argh, I meant 54"]
  end: planned
  calls: [[record-mark, {pupil: Cleo Nash, mark: 54, subject: Biology}]]
- turns: ["Extend the loan of Matilda until 2027-06-30", "<runs>", "Coraline too please"]
  end: planned
  calls: [[extend-loan, {book: Coraline, due: "2027-06-30"}]]
- turns: ["extend the loan on Ulysses to 8 March 2027", "<runs>", "sorry, that should have been 8 April 2027"]
  end: planned
  calls: [[extend-loan, {book: Ulysses, due: "2027-04-08"}]]
- turns: ["Remove the book Lorna Doone from the catalogue", "<runs>", "same again with Black Beauty"]
  end: planned
  calls: [[remove-book, {book: Black Beauty}]]
- turns: ["take the book Cranford off the catalogue", "<runs>", "also Kim", "no, leave that one in after all"]
  end: cancelled
- turns: ["Cancel the appointment for Alan Reid on 2027-01-14", "<runs>", "and his one on 2027-01-21 as well"]
  end: planned
  calls: [[cancel-appointment, {patient: Alan Reid, day: "2027-01-21"}]]
- turns: ["cancel Wendy Shaw's appointment on 3 December 2027", "<runs>", "same day for Bruno Keller", "confirm"]
  end: confirmed
  calls: [[cancel-appointment, {patient: Bruno Keller, day: "2027-12-03"}]]
- turns: ["Show the attendance of the class Foxes on 2027-09-14", "<runs>", "and on 2027-09-15?"]
  end: planned
  calls: [[class-attendance, {class_name: Foxes, day: "2027-09-15"}]]
- turns: ["pull up attendance for the class 9C on 26 April 2027", "<runs>", "my mistake, I meant class 9D"]
  end: planned
  calls: [[class-attendance, {class_name: 9D, day: "2027-04-26"}]]
- turns: ["Move 5 pallets of mortar to the East bay", "<runs>", "another 4 to the West bay"]
  end: planned
  calls: [[move-pallets, {count: 4, goods: mortar, bay: West}]]
- turns: ["bring 7 pallets of topsoil to the north bay", "<runs>", "thanks! now the same but with compost"]
  end: planned
  calls: [[move-pallets, {count: 7, goods: compost, bay: North}]]
- turns: ["Void invoice INV-6004 with the reason contract ended", "<runs>", "INV-6005 as well, same reason"]
  end: planned
  calls: [[void-invoice, {invoice: INV-6005, reason: contract ended}]]
- turns: ["I need invoice INV-7240 voided with the reason raised in error", "<runs>", "oh no, I meant INV-7420"]
  end: planned
  calls: [[void-invoice, {invoice: INV-7420, reason: raised in error}]]
- turns: ["Create an event called First Aid Course on 2027-05-12 for 12 guests", "<runs>", "one more like that on 2027-06-09", "lovely, go ahead"]
  end: confirmed
  calls: [[create-event, {title: First Aid Course, day: "2027-06-09", guests: 12}]]
- turns: ["put on an event called Coffee Morning on 2 March 2027 for 25 guests", "<runs>", "again for 6 April 2027, but 40 guests this time"]
  end: planned
  calls: [[create-event, {title: Coffee Morning, day: "2027-04-06", guests: 40}]]
- turns: ["Enter 5 days of Annual leave for Hana Sato starting 2027-08-23", "<runs>", "Felix Braun needs the same"]
  end: planned
  calls: [[enter-leave, {days: 5, kind: Annual, employee: Felix Braun, start: "2027-08-23"}]]
- turns: ["enter 1 day of sick leave for Joe Malone on 2027-02-15", "<runs>", "repeat that for Kate Ellis starting 2027-02-17"]
  end: planned
  calls: [[enter-leave, {days: 1, kind: Sick, employee: Kate Ellis, start: "2027-02-17"}]]
- turns: ["Assign the vehicle Civic 2 to Lars Nyberg from 2027-07-01", "<runs>", "sorry, I meant the vehicle Civic 3"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Civic 3, driver: Lars Nyberg, start: "2027-07-01"}]]
- turns: ["give the vehicle Prius 4 to Esme Clark from 18 October 2027", "<runs>", "and Prius 5 to Theo Marsh, same date"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Prius 5, driver: Theo Marsh, start: "2027-10-18"}]]
# Another task midway
- turns: ["Remove a book from the catalogue", "Look up the holiday balance of Simon Achterberg"]
  end: planned
  calls: [[holiday-balance, {employee: Simon Achterberg}]]
- turns: ["Void invoice INV-5077", "actually, log 66 miles for the van Master 2 instead"]
  end: planned
  calls: [[log-mileage, {miles: 66, van: Master 2}]]
- turns: ["Remove the book Heidi from the catalogue", "no, instead extend the loan of Heidi until 2027-07-09"]
  end: planned
  calls: [[extend-loan, {book: Heidi, due: "2027-07-09"}]]
- turns: ["I want to create an event", "forget that, move 3 pallets of glass to the West bay", "yes"]
  end: confirmed
  calls: [[move-pallets, {count: 3, goods: glass, bay: West}]]
- turns: ["Enter 6 days of Annual leave for Petra Vogel starting 2027-05-24", "wait, first show me the holiday balance of Petra Vogel"]
  end: planned
  calls: [[holiday-balance, {employee: Petra Vogel}]]
- turns: ["enter a mark for Oscar Lowe", "Show the attendance of the class Wrens on 2027-03-03"]
  end: planned
  calls: [[class-attendance, {class_name: Wrens, day: "2027-03-03"}]]
- turns: ["log 150 miles on the van Relay 1", "never mind that, I need to void invoice INV-8123"]
  end: question
  missing: reason
  calls: [[void-invoice, {invoice: INV-8123}]]
- turns: ["Assign the vehicle Micra 7", "cancel the appointment for Ruth Baxter on 11 August 2027"]
  end: planned
  calls: [[cancel-appointment, {patient: Ruth Baxter, day: "2027-08-11"}]]
- turns: ["renew the loan of Little Women", "leave that for now. Create an event called Author Talk on 2027-10-06 for 45 guests"]
  end: planned
  calls: [[create-event, {title: Author Talk, day: "2027-10-06", guests: 45}]]
- turns: ["Move 9 pallets of render to the South bay", "scrap it, assign the vehicle Hilux 1 to Ned Carver instead", "from 2027-06-28"]
  end: planned
  calls: [[assign-vehicle, {vehicle: Hilux 1, driver: Ned Carver, start: "2027-06-28"}]]
- turns: ["cancel Ivy Dalton's appointment", "something more urgent came up: enter 2 days of sick leave for Max Huber starting 2027-01-06"]
  end: planned
  calls: [[enter-leave, {days: 2, kind: Sick, employee: Max Huber, start: "2027-01-06"}]]
- turns: ["Show the attendance of the class Swifts", "actually just give Nora Quinn a mark of 93 in Art", "yes thanks"]
  end: confirmed
  calls: [[record-mark, {pupil: Nora Quinn, mark: 93, subject: Art}]]
- turns: ["organise an event called Leaving Drinks on 2027-04-23 for 22 guests", "not that, I'd rather remove a book from the catalogue"]
  end: question
  missing: book
  calls: [[remove-book, {}]]
- turns: ["can you check a holiday balance for me", "hmm no, let's move some pallets to the North bay instead"]
  end: question
  missing: count
  calls: [[move-pallets, {bay: North}]]
- turns: ["Give Alfie Stone a mark of 61 in English", "Void invoice INV-9560 with the reason paid by credit note"]
  end: planned
  calls: [[void-invoice, {invoice: INV-9560, reason: paid by credit note}]]
# Vague replies
- turns: ["Void invoice INV-2048 with the reason wrong address", "hmm, I'm not sure"]
  end: question
- turns: ["Assign the vehicle Ceed 3 to Molly Park from 2027-02-12", "one of those is wrong"]
  end: question
- turns: ["get the book Walden out of the catalogue", "maybe?"]
  end: question
- turns: ["Enter 3 days of Unpaid leave for Igor Sokol starting 2027-09-20", "the date's off"]
  end: question
- turns: ["shift 15 pallets of ballast to the East bay", "a different bay please"]
  end: question
- turns: ["Create an event called Town Hall on 2027-06-17", "quite a lot of people"]
  end: question
  missing: guests
  calls: [[create-event, {title: Town Hall, day: "2027-06-17"}]]
- turns: ["can you extend the loan of Catch-22", "oh, a bit longer"]
  end: question
  missing: due
  calls: [[extend-loan, {book: Catch-22}]]
- turns: ["cancel the appointment on 2027-03-30", "I can't remember the name"]
  end: question
  missing: patient
  calls: [[cancel-appointment, {day: "2027-03-30"}]]
- turns: ["Give Poppy Reed a mark of 57 in History", "should be higher than that"]
  end: question
- turns: ["please cancel Stan Wojcik's appointment on 25 May 2027", "no, the other one"]
  end: question
