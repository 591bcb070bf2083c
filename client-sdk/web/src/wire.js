// Generated from the hearsay-protocol crate by `REGENERATE=1 cargo test -p hearsay-web`. Do not edit.

export const PROTOCOL_VERSION = 1;
export const MAX_MESSAGE_BYTES = 4096;
export const MAX_FRAME_BYTES = 16777216;
export const MAX_UNANSWERED_ORDERS = 64;
export const MAX_UNANSWERED_QUESTIONS = 16;
export const MAX_POOLS = 8;
export const MESSAGE_RATE = { perSecond: 250, burst: 500 };
export const CLOSE_CODES = /** @type {const} */ (["Left","Lost","Stopping","Full","Stalled","Version","Denied","Replaced","Kicked","Malformed","TooFast","Untrusted"]);
export const PASSING_CLOSES = ["Lost","Stopping","Full","Stalled"];

/** @typedef {(typeof CLOSE_CODES)[number]} CloseCode */
/** @typedef {number} AbilityId */
/** @typedef {{ name: string, range: Length, cooldown_ticks: number, cost: Record<string, number>, properties: Record<string, Value> }} AbilityInfo */
/** @typedef {{ order: number, outcome: Result }} Answer */
/** @typedef {{ from: Position, to: Position }} Area */
/** @typedef {{ kinds: Array<KindInfo>, abilities: Array<AbilityInfo>, effects: Array<EffectInfo>, actions: Array<string>, roles: Array<RoleInfo> }} Catalogue */
/** @typedef {{ quest: string, party: string | null }} Claim */
/** @typedef {{ Order: { number: number, order: Order } } | { Progress: { frames: number } } | "Resync" | { Question: { number: number, question: Question } }} ClientMessage */
/** @typedef {{ Tracker: [Label, Tracker] } | { Room: [RoomId, RoomNews] } | { Door: [DoorId, DoorState] }} CrewFact */
/** @typedef {{ Tracker: Label } | { Room: RoomId } | { Door: DoorId }} CrewKey */
/** @typedef {{ Open: DoorId } | { Shut: DoorId } | { Search: Label } | { Take: Label } | { Drop: Label } | { Use: Label }} CrewOrder */
/** @typedef {{ name: string, fields: Record<string, Value> }} Custom */
/** @typedef {{ ally: boolean, name: string | null, member_of: string | null, carries: Array<Label>, effects: Array<Effect>, notes: Array<Custom> }} Details */
/** @typedef {{ uses: number, actors: Array<Label> }} Done */
/** @typedef {{ rooms: Array<RoomId>, at: Position, shuts: boolean }} Door */
/** @typedef {number} DoorId */
/** @typedef {"Open" | "Shut" | "Locked"} DoorState */
/** @typedef {{ effect: EffectId, source: Label, until: Tick | null }} Effect */
/** @typedef {number} EffectId */
/** @typedef {{ name: string, properties: Record<string, Value> }} EffectInfo */
/** @typedef {{ key: string, time: Tick, expires: Tick | null, payload: Payload }} Entry */
/** @typedef {{ subject: Label | null, other: Label | null, what: What }} Event */
/** @typedef {"Never" | { Until: Tick } | "Now"} Explored */
/** @typedef {{ Place: Place } | { Board: Entry } | { Party: PartyStatus } | { Crew: CrewFact } | { Note: Custom } | { Choice: OpenChoice }} Fact */
/** @typedef {{ Place: Place } | { Board: string } | "Party" | { Crew: CrewKey } | { Note: string } | { Choice: [Label, string] }} FactKey */
/** @typedef {"Allowed" | { Price: Array<PoolChange> } | { Prospects: Array<Prospect> } | { Targets: Array<Label> }} Finding */
/** @typedef {"Visit" | { Slay: { target: string, count: number } }} Goal */
/** @typedef {{ name: string, last_order: number, answers: Array<Answer> }} Greeting */
/** @typedef {{ name: string, speed_percent: number, opaque: boolean, properties: Record<string, Value> }} Ground */
/** @typedef {number} GroundId */
/** @typedef {{ Claim: string } | "GiveUp" | { Note: string } | { PostQuest: Quest } | { WithdrawQuest: string } | { FoundParty: string } | { JoinParty: string } | "LeaveParty" | { SetOpen: boolean } | { FoundGuild: string } | { JoinGuild: string } | "LeaveGuild"} GuildOrder */
/** @typedef {number} Heading */
/** @typedef {{ version: number, name: string | null, token: string | null, secret: Secret, returning: boolean }} Hello */
/** @typedef {number} KindId */
/** @typedef {{ name: string, sight: Length, pools: Array<PoolInfo>, abilities: Array<AbilityId>, properties: Record<string, Value> }} KindInfo */
/** @typedef {number} Label */
/** @typedef {{ name: string, kind: string, at: Position, radius: Length }} Landmark */
/** @typedef {{ rooms: Array<Room>, doors: Array<Door> }} Layout */
/** @typedef {number} Length */
/** @typedef {{ tile: Length, columns: number, rows: number, grounds: Array<Ground>, patches: Array<Patch>, landmarks: Array<Landmark>, layout: Layout }} Map */
/** @typedef {{ name: string, level: number, gold: number }} Member */
/** @typedef {{ heading: Heading, speed: number }} Motion */
/** @typedef {{ actor: Label, name: string, options: Array<string>, deadline: Tick }} OpenChoice */
/** @typedef {{ Take: { role: string } } | "Release" | { Walk: Heading } | { GoTo: Position } | "Stop" | "Auto" | { Act: { ability: AbilityId, target: Target } } | { Guild: GuildOrder } | { Crew: CrewOrder } | { Custom: Custom } | { Choose: { actor: Label, choice: string, option: string } }} Order */
/** @typedef {{ Setting: Setting } | { Seat: Seat | null } | { Answer: Answer } | { Knowledge: { version: number, clear_board: boolean, changes: Array<[FactKey, Fact | null]> } } | { Event: Event } | { Gap: { ignored_through: number } } | { Hash: number } | { Reply: Reply }} Part */
/** @typedef {{ name: string, guild: string | null, members: Array<Member>, open: boolean, out_of_touch_since: Tick | null, task: Task | null }} PartyStatus */
/** @typedef {{ ground: GroundId, column: number, row: number, columns: number, rows: number }} Patch */
/** @typedef {{ Quest: Quest } | { Claim: Claim } | { Sighting: Sighting } | { Report: Report } | { Custom: Custom }} Payload */
/** @typedef {{ category: PlaceCategory, at: Position }} Place */
/** @typedef {"Food" | "Company"} PlaceCategory */
/** @typedef {{ pool: number, by: number }} PoolChange */
/** @typedef {{ name: string, max: number, public: boolean }} PoolInfo */
/** @typedef {{ x: number, y: number }} Position */
/** @typedef {"Travelling" | "Reached" | "Finished"} Progress */
/** @typedef {{ actor: Label, at: Position, pools: Array<PoolChange>, effects: Array<EffectId>, dies: boolean }} Prospect */
/** @typedef {{ name: string, text: string, goal: Goal, at: Position, bounty: number, level: number, open: boolean }} Quest */
/** @typedef {{ Check: Order } | { Price: Order } | { Preview: Order } | { Forecast: { order: Order | null, ticks: number } } | { Choices: AbilityId }} Question */
/** @typedef {"Invalid" | "NoActor" | "NotAllowed" | "TooSoon" | "TooCostly" | "UnknownTarget" | "TooFar" | "Taken" | "NotNow"} Reason */
/** @typedef {{ reason: Reason, text: string }} Refusal */
/** @typedef {{ Ok: Finding } | { Err: Refusal }} Replied */
/** @typedef {{ question: number, outcome: Replied }} Reply */
/** @typedef {{ quest: string, party: string, progress: Progress }} Report */
/** @typedef {{ Ok: Done } | { Err: Refusal }} Result */
/** @typedef {{ name: string, description: string, switch_ticks: number | null }} RoleInfo */
/** @typedef {{ name: string, centre: Position, areas: Array<Area> }} Room */
/** @typedef {number} RoomId */
/** @typedef {{ explored: Explored, enemies: number }} RoomNews */
/** @typedef {{ actor: Label, role: number, pace: number, automatic: boolean }} Seat */
/** @typedef {Array<number>} Secret */
/** @typedef {{ name: string, tick_rate: number, map: Map, catalogue: Catalogue }} Setting */
/** @typedef {{ dead: boolean, count: number, kind: string, name: string | null, at: Position, motion: Motion }} Sighting */
/** @typedef {"Item" | "Container" | "Station" | "Enemy"} Sort */
/** @typedef {"Auto" | { Actor: Label }} Target */
/** @typedef {{ quest: Quest, progress: Progress, kills: number }} Task */
/** @typedef {number} Tick */
/** @typedef {{ kind: KindId, sort: Sort, room: RoomId, at: Position, count: number, last_seen: Tick | null, searched: Tick | null }} Tracker */
/** @typedef {{ Flag: boolean } | { Number: number } | { Text: string } | { Place: Position } | { Actor: Label }} Value */
/** @typedef {{ Used: AbilityId } | { Hit: AbilityId } | "Born" | "Died" | { Announcement: string } | { Custom: Custom }} What */

/** @type {Record<string, import("./bincode.js").Format>} */
export const SCHEMA = {
  AbilityId: "u16",
  AbilityInfo: {"struct":[["name","text"],["range","Length"],["cooldown_ticks","u32"],["cost",{"map":"i32"}],["properties",{"map":"Value"}]]},
  Answer: {"struct":[["order","u64"],["outcome","Result"]]},
  Area: {"struct":[["from","Position"],["to","Position"]]},
  Catalogue: {"struct":[["kinds",{"list":"KindInfo"}],["abilities",{"list":"AbilityInfo"}],["effects",{"list":"EffectInfo"}],["actions",{"list":"text"}],["roles",{"list":"RoleInfo"}]]},
  Claim: {"struct":[["quest","text"],["party",{"option":"text"}]]},
  ClientMessage: {"enum":[["Order",{"struct":[["number","u64"],["order","Order"]]}],["Progress",{"struct":[["frames","u64"]]}],["Resync"],["Question",{"struct":[["number","u64"],["question","Question"]]}]]},
  CrewFact: {"enum":[["Tracker",{"tuple":["Label","Tracker"]}],["Room",{"tuple":["RoomId","RoomNews"]}],["Door",{"tuple":["DoorId","DoorState"]}]]},
  CrewKey: {"enum":[["Tracker","Label"],["Room","RoomId"],["Door","DoorId"]]},
  CrewOrder: {"enum":[["Open","DoorId"],["Shut","DoorId"],["Search","Label"],["Take","Label"],["Drop","Label"],["Use","Label"]]},
  Custom: {"struct":[["name","text"],["fields",{"map":"Value"}]]},
  Details: {"struct":[["ally","bool"],["name",{"option":"text"}],["member_of",{"option":"text"}],["carries",{"list":"Label"}],["effects",{"list":"Effect"}],["notes",{"list":"Custom"}]]},
  Done: {"struct":[["uses","u32"],["actors",{"list":"Label"}]]},
  Door: {"struct":[["rooms",{"tuple":["RoomId","RoomId"]}],["at","Position"],["shuts","bool"]]},
  DoorId: "u32",
  DoorState: {"enum":[["Open"],["Shut"],["Locked"]]},
  Effect: {"struct":[["effect","EffectId"],["source","Label"],["until",{"option":"Tick"}]]},
  EffectId: "u16",
  EffectInfo: {"struct":[["name","text"],["properties",{"map":"Value"}]]},
  Entry: {"struct":[["key","text"],["time","Tick"],["expires",{"option":"Tick"}],["payload","Payload"]]},
  Event: {"struct":[["subject",{"option":"Label"}],["other",{"option":"Label"}],["what","What"]]},
  Explored: {"enum":[["Never"],["Until","Tick"],["Now"]]},
  Fact: {"enum":[["Place","Place"],["Board","Entry"],["Party","PartyStatus"],["Crew","CrewFact"],["Note","Custom"],["Choice","OpenChoice"]]},
  FactKey: {"enum":[["Place","Place"],["Board","text"],["Party"],["Crew","CrewKey"],["Note","text"],["Choice",{"tuple":["Label","text"]}]]},
  Finding: {"enum":[["Allowed"],["Price",{"list":"PoolChange"}],["Prospects",{"list":"Prospect"}],["Targets",{"list":"Label"}]]},
  Goal: {"enum":[["Visit"],["Slay",{"struct":[["target","text"],["count","u32"]]}]]},
  Greeting: {"struct":[["name","text"],["last_order","u64"],["answers",{"list":"Answer"}]]},
  Ground: {"struct":[["name","text"],["speed_percent","u16"],["opaque","bool"],["properties",{"map":"Value"}]]},
  GroundId: "u8",
  GuildOrder: {"enum":[["Claim","text"],["GiveUp"],["Note","text"],["PostQuest","Quest"],["WithdrawQuest","text"],["FoundParty","text"],["JoinParty","text"],["LeaveParty"],["SetOpen","bool"],["FoundGuild","text"],["JoinGuild","text"],["LeaveGuild"]]},
  Heading: "u8",
  Hello: {"struct":[["version","u8"],["name",{"option":"text"}],["token",{"option":"text"}],["secret","Secret"],["returning","bool"]]},
  KindId: "u16",
  KindInfo: {"struct":[["name","text"],["sight","Length"],["pools",{"list":"PoolInfo"}],["abilities",{"list":"AbilityId"}],["properties",{"map":"Value"}]]},
  Label: "u64",
  Landmark: {"struct":[["name","text"],["kind","text"],["at","Position"],["radius","Length"]]},
  Layout: {"struct":[["rooms",{"list":"Room"}],["doors",{"list":"Door"}]]},
  Length: "i32",
  Map: {"struct":[["tile","Length"],["columns","u32"],["rows","u32"],["grounds",{"list":"Ground"}],["patches",{"list":"Patch"}],["landmarks",{"list":"Landmark"}],["layout","Layout"]]},
  Member: {"struct":[["name","text"],["level","u32"],["gold","u32"]]},
  Motion: {"struct":[["heading","Heading"],["speed","u16"]]},
  OpenChoice: {"struct":[["actor","Label"],["name","text"],["options",{"list":"text"}],["deadline","Tick"]]},
  Order: {"enum":[["Take",{"struct":[["role","text"]]}],["Release"],["Walk","Heading"],["GoTo","Position"],["Stop"],["Auto"],["Act",{"struct":[["ability","AbilityId"],["target","Target"]]}],["Guild","GuildOrder"],["Crew","CrewOrder"],["Custom","Custom"],["Choose",{"struct":[["actor","Label"],["choice","text"],["option","text"]]}]]},
  Part: {"enum":[["Setting","Setting"],["Seat",{"option":"Seat"}],["Answer","Answer"],["Knowledge",{"struct":[["version","u64"],["clear_board","bool"],["changes",{"list":{"tuple":["FactKey",{"option":"Fact"}]}}]]}],["Event","Event"],["Gap",{"struct":[["ignored_through","u64"]]}],["Hash","u32"],["Reply","Reply"]]},
  PartyStatus: {"struct":[["name","text"],["guild",{"option":"text"}],["members",{"list":"Member"}],["open","bool"],["out_of_touch_since",{"option":"Tick"}],["task",{"option":"Task"}]]},
  Patch: {"struct":[["ground","GroundId"],["column","u32"],["row","u32"],["columns","u32"],["rows","u32"]]},
  Payload: {"enum":[["Quest","Quest"],["Claim","Claim"],["Sighting","Sighting"],["Report","Report"],["Custom","Custom"]]},
  Place: {"struct":[["category","PlaceCategory"],["at","Position"]]},
  PlaceCategory: {"enum":[["Food"],["Company"]]},
  PoolChange: {"struct":[["pool","u8"],["by","i32"]]},
  PoolInfo: {"struct":[["name","text"],["max","i32"],["public","bool"]]},
  Position: {"struct":[["x","i32"],["y","i32"]]},
  Progress: {"enum":[["Travelling"],["Reached"],["Finished"]]},
  Prospect: {"struct":[["actor","Label"],["at","Position"],["pools",{"list":"PoolChange"}],["effects",{"list":"EffectId"}],["dies","bool"]]},
  Quest: {"struct":[["name","text"],["text","text"],["goal","Goal"],["at","Position"],["bounty","u32"],["level","u32"],["open","bool"]]},
  Question: {"enum":[["Check","Order"],["Price","Order"],["Preview","Order"],["Forecast",{"struct":[["order",{"option":"Order"}],["ticks","u32"]]}],["Choices","AbilityId"]]},
  Reason: {"enum":[["Invalid"],["NoActor"],["NotAllowed"],["TooSoon"],["TooCostly"],["UnknownTarget"],["TooFar"],["Taken"],["NotNow"]]},
  Refusal: {"struct":[["reason","Reason"],["text","text"]]},
  Replied: {"enum":[["Ok","Finding"],["Err","Refusal"]]},
  Reply: {"struct":[["question","u64"],["outcome","Replied"]]},
  Report: {"struct":[["quest","text"],["party","text"],["progress","Progress"]]},
  Result: {"enum":[["Ok","Done"],["Err","Refusal"]]},
  RoleInfo: {"struct":[["name","text"],["description","text"],["switch_ticks",{"option":"u32"}]]},
  Room: {"struct":[["name","text"],["centre","Position"],["areas",{"list":"Area"}]]},
  RoomId: "u32",
  RoomNews: {"struct":[["explored","Explored"],["enemies","u32"]]},
  Seat: {"struct":[["actor","Label"],["role","u16"],["pace","u16"],["automatic","bool"]]},
  Secret: {"tuple":["u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8","u8"]},
  Setting: {"struct":[["name","text"],["tick_rate","u32"],["map","Map"],["catalogue","Catalogue"]]},
  Sighting: {"struct":[["dead","bool"],["count","u32"],["kind","text"],["name",{"option":"text"}],["at","Position"],["motion","Motion"]]},
  Sort: {"enum":[["Item"],["Container"],["Station"],["Enemy"]]},
  Target: {"enum":[["Auto"],["Actor","Label"]]},
  Task: {"struct":[["quest","Quest"],["progress","Progress"],["kills","u32"]]},
  Tick: "u64",
  Tracker: {"struct":[["kind","KindId"],["sort","Sort"],["room","RoomId"],["at","Position"],["count","u32"],["last_seen",{"option":"Tick"}],["searched",{"option":"Tick"}]]},
  Value: {"enum":[["Flag","bool"],["Number","f64"],["Text","text"],["Place","Position"],["Actor","Label"]]},
  What: {"enum":[["Used","AbilityId"],["Hit","AbilityId"],["Born"],["Died"],["Announcement","text"],["Custom","Custom"]]},
};
