import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countValues, describeValues } from './values.mjs';

test('the values of a withheld write were not sent', () => {
  const writes = [
    { answer: 'accepted', values: { Name: 'confirmed', City: 'opaque' } },
    { answer: 'withheld', values: { Name: 'confirmed', Day: 'contradicted' } },
    { answer: 'accepted' },
  ];
  assert.deepEqual(countValues(writes), { confirmed: 1, contradicted: 0, opaque: 1 });
});

test('the line names only the grades that were given', () => {
  const list = [
    { confirmed: 800, contradicted: 0, opaque: 60 },
    { confirmed: 12, contradicted: 0, opaque: 1 },
  ];
  assert.equal(describeValues(list), 'values sent: 812 confirmed, 61 opaque (93.0% confirmed)');
  assert.equal(describeValues([countValues([])]), null);
});
