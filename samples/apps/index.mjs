import calendar from './calendar/app.mjs';
import hotels from './hotels/app.mjs';
import mail from './mail/app.mjs';
import network from './network/app.mjs';
import shop from './shop/app.mjs';

export const APPS = [shop, calendar, mail, hotels, network];
