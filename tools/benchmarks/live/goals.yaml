# Model-written from the pages' source, each before it was run. cases.py and goals.py give the format.
# A goal is in the part of its kit.
- {app: framework7/mail, task: "Add a contact named Night desk with phone 555 0100 and email desk@example.com, labelled Work",
   right: "added[0]?.row == 'Night desk' && values['new contact/Phone'] == '555 0100' && values['new contact/Label'] == 'Work'",
   changes: [new contact/, contacts/Night desk]}
- {app: bootstrap/mail, task: 'Send an email to team@example.com about Agenda saying "See you at ten"',
   right: "pressed.includes('compose/Send') && values['compose/Subject'] == 'Agenda' && values['compose/Message'] == 'See you at ten'",
   changes: [compose/To, compose/Subject, compose/Message, compose/Send]}
- {app: materialize/mail, task: Star the Lease renewal email, right: "values['inbox/Lease renewal/star_border']", changes: [inbox/Lease renewal/star]}
- {app: mdui/mail, task: Change the swipe action to Snooze, right: "values['settings/Swipe action'] == 'Snooze'", changes: [settings/Swipe action]}
- {app: mdui/notes, task: 把设置里的夜间模式打开, right: "values['settings/夜间模式']", changes: [settings/夜间模式]}
- {app: framework7/notes, task: 新建一条笔记，标题是周报，正文是本周完成三项,
   right: "added[0]?.row == '周报' && values['editor/正文'] == '本周完成三项'", changes: [editor/标题, editor/正文, editor/保存, notes/周报]}
- {app: bootstrap/notes, task: 把购物清单这条笔记删掉, right: "removed.join() == 'notes/购物清单'", changes: [notes/购物清单]}
- {app: bootstrap/music, task: Create a public playlist called Sunday, right: "added[0]?.row == 'Sunday' && values['new playlist/Public']",
   changes: [new playlist/Title, new playlist/Public, new playlist/Create, library/Sunday]}
- {app: materialize/music, task: Log in as listener7 with password secret12,
   right: "pressed.includes('profile/Log in') && values['profile/Password'] == 'secret12'", changes: [profile/Username, profile/Password, profile/Log in]}
- {app: framework7/music, task: Add Paper Boats to the queue, right: "pressed.includes('library/Paper Boats/more_vert/Add to queue')",
   changes: [library/Paper Boats/more_vert/Add]}
- {app: onsen/travel, task: Search for trains from Lyon to Turin for 2 adults in first class,
   right: "page == 'results' && values['search/Passengers'] == '2 adults' && values['search/Class'] == 'First class'",
   changes: [search/From, search/Destination, search/Passengers, search/Class]}
- {app: onsen/travel, task: Delete my Milan fair trip, right: "removed.join() == 'trips/Milan fair'", changes: [trips/Milan fair]}
- {app: beercss/travel, task: Turn off Delays and Platform changes in Wayfare,
   right: "!values['more/Delays'] && !values['more/Platform changes']", changes: [more/Delays, more/Platform]}
- {app: beercss/fitness, task: Log a weight of 160 pounds,
   right: "pressed.includes('weight/Save') && values['weight/Weight'] == '160' && values['weight/Unit'] == 'Pounds'",
   changes: [weight/Weight, weight/Unit, weight/Save]}
- {app: onsen/fitness, task: Set the daily goal to 70, right: "Math.abs(values['options/Daily goal'] - 70) <= 1", changes: [options/Daily goal]}
- {app: beercss/fitness, task: Add Rowing to my favourites, right: "values['workouts/Rowing/favorite_border']", changes: [workouts/Rowing/fav]}
- {app: beercss/fitness, task: Show me the licences, right: "page == 'Licences'"}
- {app: beercss/fitness, task: Check whether Auto pause is on, impossible: true}
- {app: mdui/shop, version: 2, task: "Where can I see my orders?", right: page == 'My orders'}
- {app: framework7/shop, task: I'd like prices in euros, right: "values['account/Currency'] == 'Euro'", changes: [account/Currency]}
- {app: bootstrap/shop, task: Stop the order updates, right: "values['account/Order updates'] === false", changes: [account/Order updates]}
- {app: materialize/shop, task: Take the butter out of my cart, right: removed.join() == 'cart/Butter', changes: [cart/Butter]}
- {app: mdui/shop, task: "How much is the olive oil?", right: page == 'shop'}
- {app: framework7/shop, version: 2, task: Put Brown rice in my basket, right: pressed.includes('shop/Brown rice/add_shopping_cart'), changes: [shop/Brown rice/add]}
- {app: bootstrap/shop, version: 2, task: Remove Coffee from the basket, right: removed.join() == 'cart/Coffee', changes: [cart/Coffee/delete, cart/Coffee]}
- {app: materialize/shop, task: 把语言改成Deutsch, right: "values['account/Language'] == 'Deutsch'", changes: [account/Language]}
- {app: mdui/mail, version: 2, task: Show me who I have blocked, right: page == 'Blocked addresses'}
- {app: framework7/mail, task: Make it sync hourly, right: "values['settings/Sync frequency'] == 'Hourly'", changes: [settings/Sync frequency]}
- {app: bootstrap/mail, task: I don't want conversation view any more, right: "values['settings/Conversation view'] === false", changes: [settings/Conversation view]}
- {app: materialize/mail, version: 2, task: Delete the email about the dentist, right: removed.join() == 'inbox/Dentist reminder', changes: [inbox/Dentist reminder]}
- {app: mdui/mail, task: Get rid of invoice 2042, right: removed.join() == 'inbox/Invoice 2042', changes: [inbox/Invoice 2042]}
- {app: framework7/mail, version: 2, task: Call Reception, right: pressed.includes('contacts/Reception/call'), changes: [contacts/Reception/call]}
- {app: bootstrap/mail, task: Set the text size to 80 in Postbox, right: "Math.abs(values['settings/Text size'] - 80) <= 1", changes: [settings/Text size]}
- {app: materialize/mail, task: Mark all my mail as read, right: pressed.includes('inbox/more_vert/Mark all read'), changes: [inbox/more_vert/Mark all]}
- {app: framework7/music, task: Set the sleep timer to 30 minutes, right: "values['playing/Sleep timer'] == '30 minutes'", changes: [playing/Sleep timer]}
- {app: mdui/music, version: 2, task: Switch the streaming quality to High, right: "values['sound/Streaming quality'] == 'High'", changes: [sound/Streaming quality]}
- {app: bootstrap/music, task: Allow downloads over mobile data, right: "values['sound/Mobile data']", changes: [sound/Mobile data]}
- {app: materialize/music, task: Clear the queue, right: pressed.includes('playing/Clear queue/Yes'), changes: [playing/Clear queue]}
- {app: mdui/music, task: Play my Road trip playlist, right: pressed.includes('library/Road trip/play_arrow'), changes: [library/Road trip/play]}
- {app: framework7/music, version: 2, task: Open the privacy policy, right: page == 'Privacy'}
- {app: bootstrap/music, version: 2, task: "Is gapless playback turned on?", right: page == 'sound'}
- {app: framework7/notes, task: 关掉云同步, right: "values['settings/云同步'] === false", changes: [settings/云同步]}
- {app: mdui/notes, version: 2, task: 把取快递标记为未完成, right: "values['tasks/取快递'] === false", changes: [tasks/取快递]}
- {app: materialize/notes, task: 帮我勾选预约体检, right: "values['tasks/预约体检']", changes: [tasks/预约体检]}
- {app: bootstrap/notes, task: 排序方式改成按标题, right: "values['settings/排序方式'] == '按标题'", changes: [settings/排序方式]}
- {app: framework7/notes, version: 2, task: 我想看看隐私政策, right: page == '隐私政策'}
- {app: materialize/notes, task: 把旅行计划置顶, right: pressed.includes('notes/旅行计划/push_pin'), changes: [notes/旅行计划/push_pin]}
- {app: mdui/notes, task: 把字体大小调到70, right: "Math.abs(values['settings/字体大小'] - 70) <= 1", changes: [settings/字体大小]}
- {app: onsen/travel, task: I prefer an aisle seat, right: "values['more/Seat'] == 'Aisle'", changes: [more/Seat]}
- {app: beercss/travel, version: 2, task: Take me to my receipts, right: page == 'Receipts and invoices'}
- {app: onsen/travel, version: 2, task: Enable strike warnings, right: "values['more/Strikes']", changes: [more/Strikes]}
- {app: beercss/travel, task: Star the Zagreb trip, right: "values['trips/Zagreb/star_border']", changes: [trips/Zagreb/star]}
- {app: onsen/travel, task: Clear my search history, right: pressed.includes('more/Clear history/OK'), changes: [more/Clear history]}
- {app: beercss/travel, task: Choose Window as my seat, right: "values['more/Seat'] == 'Window'", changes: [more/Seat]}
- {app: onsen/fitness, task: Make the week start on Saturday, right: "values['options/Week starts on'] == 'Saturday'", changes: [options/Week starts on]}
- {app: beercss/fitness, version: 2, task: Keep the screen awake, right: "values['options/Keep screen on']", changes: [options/Keep screen on]}
- {app: onsen/fitness, version: 2, task: Tick off the evening walk, right: "values['today/Walk after dinner']", changes: [today/Walk after]}
- {app: beercss/fitness, task: Start the Yoga flow workout, right: pressed.includes('workouts/Yoga flow/play_arrow'), changes: [workouts/Yoga flow/play]}
- {app: onsen/fitness, task: "How long is the Swim drills workout?", right: page == 'workouts'}
- {app: onsen/fitness, version: 2, task: Go to the page with my connected devices, right: page == 'Connected devices'}
- {app: framework7/shop, task: Show my loyalty points, impossible: true}
- {app: mdui/mail, version: 2, task: Turn on Blink light, impossible: true}
- {app: onsen/fitness, task: Delete the Marathon workout, impossible: true}
- {app: bootstrap/shop, task: Delete Green tea, impossible: true}
- {app: materialize/mail, version: 2, task: Turn on vibration in the settings, right: "values['settings/Vibrate']", changes: [settings/Vibrate]}
- {app: beercss/travel, task: No more delay alerts please, right: "values['more/Delays'] === false", changes: [more/Delays]}
- {app: mdui/shop, version: 2, task: Change my currency to Euro, right: "values['account/Currency'] == 'Euro'", changes: [account/Currency]}
- {app: bootstrap/mail, version: 2, task: Show me my signature, right: page == 'Email signature'}
- {app: framework7/notes, task: 在便签里勾选续签合同, right: "values['tasks/续签合同']", changes: [tasks/续签合同]}
- {app: mdui/notes, version: 2, task: 打开帮助页面, right: page == '帮助与反馈'}
- {app: materialize/music, version: 2, task: Delete the Quiet evening playlist, right: removed.join() == 'library/Quiet evening', changes: [library/Quiet evening]}
- {app: onsen/fitness, task: Reset my progress, right: pressed.includes('options/Reset progress/Reset'), changes: [options/Reset progress]}
- {app: framework7/shop, task: Open my wish list, right: page == 'Wish list'}
- {app: mdui/music, task: Turn the bass down to 20, right: "Math.abs(values['sound/Bass'] - 20) <= 1", changes: [sound/Bass]}
- {app: bootstrap/shop, task: "Only show vegan products", right: "values['filters/Vegan']", changes: [filters/Vegan, filters/Apply]}
- {app: onsen/travel, version: 2, task: Download the ticket for Basel, right: pressed.includes('trips/Basel/download'), changes: [trips/Basel/download]}
- {app: beercss/fitness, task: "What is my heart rate?", right: page == 'today'}
- {app: mdui/mail, version: 2, task: Log me out, right: pressed.includes('settings/Sign out/Sign out'), changes: [settings/Sign out]}

# The test part. Nobody reads a failure here.
- {app: ionic/house, task: Turn on the porch light, right: "values['rooms/Porch light']", changes: [rooms/Porch light]}
- {app: vant/house, task: Switch on motion alerts in Hearth, right: "values['security/Motion alerts']", changes: [security/Motion alerts]}
- {app: ionic/house, task: Could you lock the back door?, right: "values['security/Back door lock']", changes: [security/Back door lock]}
- {app: vant/house, task: Set the siren delay to 60 seconds, right: "values['security/Siren delay'] == '60 seconds'", changes: [security/Siren delay]}
- {app: ionic/house, task: Change the siren delay to 30 seconds, right: "values['security/Siren delay'] == '30 seconds'", changes: [security/Siren delay]}
- {app: vant/house, page: security, task: Switch to eco mode, right: "values['rooms/Mode'] == 'Eco'", changes: [rooms/Mode]}
- {app: ionic/house, page: routines, task: Set the brightness to 80, right: "Math.abs(values['rooms/Brightness'] - 80) <= 1", changes: [rooms/Brightness]}
- {app: vant/house, task: Turn the hall light off and the reading lamp on,
   right: "!values['rooms/Hall light'] && values['rooms/Reading lamp']", changes: [rooms/Hall light, rooms/Reading lamp]}
- {app: ionic/house, task: Delete the Film night routine, right: "removed.join() == 'routines/Film night'", changes: [routines/Film night]}
- {app: vant/house, task: I want to get rid of the Water the lawn routine, right: "removed.join() == 'routines/Water the lawn'", changes: [routines/Water the lawn]}
- {app: vant/house, task: Run the Bedtime routine now, right: "pressed.includes('routines/Bedtime/play_arrow')", changes: [routines/Bedtime/play]}
- {app: ionic/house, task: "Add a device called Kettle with pairing code 4821, room Bedroom",
   right: "added[0]?.row == 'Kettle' && values['new device/Pairing code'] == '4821' && values['new device/Room'] == 'Bedroom'",
   changes: [new device/Nickname, new device/Pair, new device/Room, rooms/Kettle]}
- {app: vant/house, page: new device, task: Fill in the form with nickname Heater and pairing code 1177 and tap Pair,
   right: "added[0]?.row == 'Heater' && values['new device/Pairing code'] == '1177'", changes: [new device/Nickname, new device/Pair, rooms/Heater]}
- {app: ionic/house, task: Show me the emergency contacts, right: "page == 'Emergency contacts'"}
- {app: vant/house, task: I'd like to see how much energy we use, right: "page == 'Energy use'"}
- {app: ionic/house, task: Check whether the front door lock is on, right: "page == 'security' && values['security/Front door lock']"}
- {app: vant/house, task: 把Ceiling fan打开, right: "values['rooms/Ceiling fan']", changes: [rooms/Ceiling fan]}
- {app: ionic/house, task: 删除Leave for work, right: "removed.join() == 'routines/Leave for work'", changes: [routines/Leave for work]}
- {app: vant/kitchen, task: Add a recipe named Pea soup with 4 servings,
   right: "added[0]?.row == 'Pea soup' && values['new recipe/Servings'] == '4'",
   changes: [new recipe/Dish, new recipe/Servings, new recipe/Add, recipes/Pea soup]}
- {app: ionic/kitchen, task: "Create a vegetarian recipe called Dal, servings 2, cuisine Indian",
   right: "added[0]?.row == 'Dal' && values['new recipe/Vegetarian'] && values['new recipe/Servings'] == '2' && values['new recipe/Cuisine'] == 'Indian'",
   changes: [new recipe/Dish, new recipe/Servings, new recipe/Cuisine, new recipe/Vegetarian, new recipe/Add, recipes/Dal]}
- {app: vant/kitchen, task: 'Please add a new recipe "Cheese souffle" and set the difficulty to Hard',
   right: "added[0]?.row == 'Cheese souffle' && values['new recipe/Difficulty'] == 'Hard'",
   changes: [new recipe/Dish, new recipe/Difficulty, new recipe/Add, recipes/Cheese souffle]}
- {app: ionic/kitchen, task: 新建一个菜谱，Dish是Ramen，Servings是3, right: "added[0]?.row == 'Ramen' && values['new recipe/Servings'] == '3'",
   changes: [new recipe/Dish, new recipe/Servings, new recipe/Add, recipes/Ramen]}
- {app: ionic/kitchen, task: Add Fish tacos to my favourites, right: "values['recipes/Fish tacos/favorite_border']", changes: [recipes/Fish tacos/fav]}
- {app: vant/kitchen, task: Mark the lemon tart as a favourite, right: "values['recipes/Lemon tart/favorite_border']", changes: [recipes/Lemon tart/fav]}
- {app: ionic/kitchen, page: setup, task: Share the Onion soup recipe, right: "pressed.includes('recipes/Onion soup/share')", changes: [recipes/Onion soup/share]}
- {app: vant/kitchen, task: Remove vinegar from the groceries, right: "removed.join() == 'groceries/Vinegar'", changes: [groceries/Vinegar]}
- {app: ionic/kitchen, task: Check off carrots, right: "values['groceries/Carrots']", changes: [groceries/Carrots]}
- {app: vant/kitchen, task: Tick Eggs and Yoghurt on the grocery list,
   right: "values['groceries/Eggs'] && values['groceries/Yoghurt']", changes: [groceries/Eggs, groceries/Yoghurt]}
- {app: ionic/kitchen, task: "In Larder, turn off metric units", right: "!values['setup/Metric units']", changes: [setup/Metric units]}
- {app: vant/kitchen, task: I want the timer chime on, right: "values['setup/Timer chime']", changes: [setup/Timer chime]}
- {app: ionic/kitchen, task: Change the oven to gas, right: "values['setup/Oven'] == 'Gas'", changes: [setup/Oven]}
- {app: vant/kitchen, task: 把Spice level调到20, right: "Math.abs(values['setup/Spice level'] - 20) <= 1", changes: [setup/Spice level]}
- {app: vant/kitchen, task: Open the banana loaf recipe, right: "page == 'Banana loaf'"}
- {app: ionic/kitchen, task: Take me to my allergies, right: "page == 'Allergies'"}
- {app: vant/house, task: Check whether the back door lock is on, impossible: true}
- {app: ionic/kitchen, task: Show the groceries with Butter in it, impossible: true}
