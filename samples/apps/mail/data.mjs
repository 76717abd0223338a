export const FOLDERS = ['Inbox', 'Newsletters', 'Receipts', 'Sent', 'Archive', 'Trash'];

const FILED = {
  Inbox: [
    ['Priya Raman', 'Lunch on Thursday?', 'The Boathouse has a table at half past twelve. Shall I book it?', true],
    ['Jonas Weber', 'Quarterly figures', 'The sheet is up to date. Shipping is the one line to watch.', true],
    ['Fellside Library', 'Your reservation is ready', 'We will hold it at the front desk for ten days.', false],
    ['Elena Costa', 'Re: Quarterly figures', 'Thanks, Jonas. Can we go through shipping on Monday?', true],
    ['Prize Desk', 'You have won a cruise', 'Reply today with your details to claim your cabin.', true],
    ['Sam Adeyemi', 'Photos from the weekend', 'The ones from the ridge came out best.', false],
    ['Hill Street Garage', 'Service reminder', 'Your car is due for its yearly service this month.', true],
    ['Noor Haddad', 'Notes from the workshop', 'Three ideas survived the afternoon. I have listed them.', false],
    ['Bright Energy', 'Last chance to switch', 'Our spring tariff ends at midnight.', false],
  ],
  Newsletters: [
    ['The Allotment', 'What to sow in April', 'Beetroot, chard and a second row of peas.', true],
    ['Type Weekly', 'In praise of the semicolon', 'Also in this issue: a new face for road signs.', true],
    ['City Cycling', 'The canal path reopens', 'After a winter of repairs, it is smooth all the way.', true],
    ['The Allotment', 'Pruning, gently', 'Take less than you think, and stand back often.', false],
  ],
  Receipts: [
    ['Larch & Linen', 'Your order has shipped', 'Your serving bowl is on its way.', true],
    ['Wayside', 'Your stay in Porto', 'Thank you for staying. Your invoice is below.', false],
    ['Northern Rail', 'Your tickets', 'Coach C, by the window.', true],
  ],
};

export const MESSAGES = Object.entries(FILED)
  .flatMap(([folder, messages]) => messages.map((message, age) => [folder, `${18 - age} Apr`, ...message]))
  .map(([folder, date, person, subject, text, isUnread], id) => ({
    id,
    folder,
    date,
    person,
    subject,
    text,
    isUnread,
  }));
