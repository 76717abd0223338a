import { avatar, html, options } from '../html.mjs';
import { assets, page } from '../server.mjs';
import { NOTICE } from './data.mjs';

function layout(title, content) {
  const body = html`
    ${assets('network', 'dialogs.js')}
    <header class="bar">
      <a class="logo" href="/network/">Guildhall</a>
      <form action="/network/people" role="search"><input type="search" name="q" placeholder="Search people"></form>
      <nav class="row push">
        <a href="/network/">Home</a><a href="/network/people">People</a><a href="/network/jobs">Jobs</a><a href="/network/me">My profile</a>
      </nav>
    </header>
    <main class="page">${content}</main>`;
  return page(`${title} · Guildhall`, body);
}

const byline = ({ id, name, headline }) => html`
  <div class="row">
    ${avatar(name)}
    <div><h3><a href="/network/people/${id}">${name}</a></h3><p class="muted">${headline}</p></div>
  </div>`;

const banner = ({ name, headline, location }, action) => html`
  <section class="card banner">
    ${avatar(name)}
    <h1>${name}</h1>
    <p>${headline}</p>
    <p class="muted">${location}</p>
    ${action}
  </section>`;

export function feed(me, everyone) {
  const post = (person) => html`<article class="card">${byline(person)}<p class="post">${person.post}</p></article>`;
  return layout('Home', html`<div class="columns">${banner(me)}<div>${everyone.map(post)}</div></div>`);
}

export function people(matches) {
  const list = html`<ul class="list">${matches.map((person) => html`<li>${byline(person)}</li>`)}</ul>`;
  return layout(
    'People',
    html`<section class="card"><h1>People</h1>${matches.length ? list : 'Nobody matches.'}</section>`,
  );
}

export function profile(person) {
  const content = html`
    ${banner(person, html`<button class="primary" data-action="chat">Message</button>`)}
    <section class="card"><h2>Latest post</h2><p>${person.post}</p></section>
    <chat-window person="${person.id}" name="${person.name}"></chat-window>`;
  return layout(person.name, content);
}

export function ownProfile(me, isSaved) {
  const content = html`
    ${isSaved && html`<p class="notice" role="status">Your profile has been updated.</p>`}
    ${banner(me, html`<button data-action="open">Edit profile</button>`)}
    <dialog aria-labelledby="heading">
      <form method="post" action="/network/me">
        <h2 id="heading">Your introduction</h2>
        <label>Headline <input name="headline" value="${me.headline}" maxlength="120" required></label>
        <label>Location <input name="location" value="${me.location}" required></label>
        <div class="row"><button type="button" class="push" data-action="close">Cancel</button><button class="primary">Save</button></div>
      </form>
    </dialog>`;
  return layout('My profile', content);
}

export function jobs(matches, query) {
  const line = ({ id, title, company, location }) => html`
    <li class="row">
      ${avatar(company)}
      <div class="grow"><h3><a href="/network/jobs/${id}">${title}</a></h3><p class="muted">${company}</p></div>
      <span class="tag">${location}</span>
    </li>`;
  const content = html`
    <section class="card">
      <h1>Jobs for you</h1>
      <form class="row" role="search">
        <input name="q" value="${query}" placeholder="Title or company" aria-label="Title or company"><button>Find jobs</button>
      </form>
      ${matches.length ? html`<ul class="list">${matches.map(line)}</ul>` : html`<p class="post">No jobs match.</p>`}
    </section>`;
  return layout('Jobs', content);
}

export function job({ id, title, company, location, about }, hasApplied) {
  const content = html`
    <article class="card">
      <h1>${title}</h1>
      <dl><dt>Company</dt><dd>${company}</dd><dt>Location</dt><dd>${location}</dd><dt>Hours</dt><dd>Full time</dd></dl>
      <p>${about}</p>
      <div id="standing">${hasApplied ? html`<p class="notice">You have applied.</p>` : html`<button class="primary" data-action="open">Apply</button>`}</div>
    </article>
    <dialog aria-labelledby="heading">
      <form id="application" action="/network/api/jobs/${id}/applications">
        <h2 id="heading">Apply to ${company}</h2>
        <div id="questions">
          <p class="muted">Step 1 of 2</p>
          <label>Phone <input type="tel" name="phone" autocomplete="tel" required></label>
          <label>Notice period <select name="notice" required><option value="">Choose</option>${options(NOTICE)}</select></label>
          <div class="row">
            <button type="button" class="push" data-action="close">Cancel</button>
            <button type="button" class="primary" data-action="review">Next</button>
          </div>
        </div>
        <div id="review" hidden>
          <p class="muted">Step 2 of 2</p>
          <dl></dl>
          <label class="choice"><input type="checkbox" name="follow"> Follow ${company}</label>
          <p role="alert"></p>
          <div class="row">
            <button type="button" class="push" data-action="back">Back</button>
            <button type="submit" class="primary">Submit application</button>
          </div>
        </div>
      </form>
    </dialog>`;
  return layout(title, content);
}
