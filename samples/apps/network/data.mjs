import { slug } from '../server.mjs';

export const ME = { name: 'Maya Okafor', headline: 'Product designer', location: 'Leeds' };

export const PEOPLE = [
  [
    'Priya Raman',
    'Staff engineer at Tidewater',
    'Bristol',
    'We cut our build from forty minutes to six. Mostly by deleting things.',
  ],
  [
    'Priya Ramanathan',
    'Finance lead at Bright Energy',
    'London',
    'Year end is done. Thank you to a very patient team.',
  ],
  [
    'Jonas Weber',
    'Head of operations at Larch & Linen',
    'Hamburg',
    'Our parcels are now free of plastic, tape included.',
  ],
  ['Elena Costa', 'Researcher at Wayside', 'Porto', 'Twelve interviews, one finding: nobody reads the tooltip.'],
  [
    'Sam Adeyemi',
    'Data analyst at Northern Rail',
    'York',
    'A chart of every late train last year. It looks like weather.',
  ],
].map(([name, headline, location, post]) => ({ id: slug(name), name, headline, location, post }));

export const JOBS = [
  ['Senior product designer', 'Tidewater', 'Remote', 'Shape the tools that harbour pilots use at sea.'],
  ['Senior product designer', 'Northern Rail', 'York', 'Make buying a ticket the easy part of the journey.'],
  ['Design lead', 'Wayside', 'Porto', 'Lead four designers across search and booking.'],
  ['User researcher', 'Bright Energy', 'London', 'Find out what people make of their bills.'],
  ['User researcher', 'Larch & Linen', 'Remote', 'Spend time in kitchens, and tell us what you see.'],
].map(([title, company, location, about]) => ({ id: slug(`${title} ${company}`), title, company, location, about }));

export const NOTICE = ['None', 'One month', 'Three months'];
