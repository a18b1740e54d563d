// Japanese for each English text that is passed to `t`.
export default {
  // Frame and access
  "Live": "ライブ",
  "Streams": "ストリーム",
  "Cameras": "カメラ",
  "Kana": "指文字",
  "Enrol": "登録",
  "Sign in": "サインイン",
  "Sign out": "サインアウト",
  "Token": "トークン",
  "This server needs its token. Run “druide token” on the server to see it.":
    "このサーバーにはトークンが必要です。サーバーで「druide token」を実行すると確認できます。",
  "That is not this server's token. Copy it again.":
    "トークンが違います。もう一度コピーしてください。",
  "The connection to the server is lost. Check that druide is running; this page keeps trying.":
    "サーバーとの接続が切れました。druide が動いているか確認してください。自動で再接続します。",

  // Sources
  "Webcam": "ウェブカメラ",
  "Which webcam": "使用するウェブカメラ",
  "Picture or video…": "画像・動画を開く…",
  "Stream": "ストリーム",
  "Stream…": "ストリームを選択…",
  "Stop": "停止",
  "Start the webcam": "ウェブカメラを開始",
  "Start the webcam, choose a stream, or drop a picture or a video here.":
    "ウェブカメラを開始するか、ストリームを選ぶか、画像や動画をここにドロップしてください。",
  "Browsers give the webcam only to HTTPS pages and to localhost. Open the console on the server itself, or put it behind an HTTPS proxy.":
    "ウェブカメラは HTTPS または localhost のページでしか使えません。サーバー上でこの画面を開くか、HTTPS プロキシを経由してください。",
  "The browser was refused the webcam. Allow the camera in this site's settings, beside the address bar, then try again.":
    "ウェブカメラの使用が許可されませんでした。アドレスバー横のサイト設定でカメラを許可し、もう一度お試しください。",
  "The webcam is busy. Close the other program that uses it, then try again.":
    "ウェブカメラは使用中です。使っている他のアプリを閉じて、もう一度お試しください。",
  "No webcam was found. Plug one in, or open a picture or a video instead.":
    "ウェブカメラが見つかりません。接続するか、画像や動画を開いてください。",
  "The webcam has stopped. Plug it in, then start it again.":
    "ウェブカメラが停止しました。接続を確認して、もう一度開始してください。",
  "This browser cannot play that video. Read it with “druide run”, or convert it to MP4 (H.264).":
    "この動画はこのブラウザーで再生できません。「druide run」で読み取るか、MP4 (H.264) に変換してください。",
  "The picture was read, but this browser cannot display its format.":
    "画像は読み取りましたが、この形式はこのブラウザーでは表示できません。",
  "The name “{id}” is in use. Share the webcam under another.":
    "「{id}」は使用中です。別の名前で共有してください。",
  "The server refused the video. It may be at its limit of streams or sockets; this page keeps trying.":
    "サーバーが映像を受け付けませんでした。ストリーム数か接続数の上限かもしれません。自動で再試行します。",
  "Connecting…": "接続中…",
  "No picture. Trying again.": "映像がありません。再接続しています。",
  "The stream has ended.": "ストリームは終了しました。",

  // Results
  "left": "左手",
  "right": "右手",
  "following": "追尾中",
  "Current sign": "いまの指文字",
  "No sign": "指文字なし",
  "Faces / hands": "顔 / 手",
  "Rate": "処理速度",
  "Delay": "遅延",
  "Transcript": "文字起こし",
  "Fingerspelling appears here.": "読み取った指文字がここに表示されます。",
  "Pause": "一時停止",
  "Resume": "再開",
  "Copy": "コピー",
  "Download": "保存",
  "Clear": "消去",
  "Clear the text of “{id}” for everyone who reads it?":
    "「{id}」の文字起こしをサーバーから消去しますか？",

  // Options and captions
  "Reading": "読み取りの設定",
  "Engine": "エンジン",
  "Signer": "話者",
  "Anyone": "指定なし",
  "Skin mask": "肌の領域",
  "Face direction": "顔の向き",
  "Names": "名前",
  "The source is a selfie view": "左右反転した映像（自撮り）",
  "Share as a stream": "ストリームとして共有",
  "Give a name to let captions and other programs read this webcam's results.":
    "名前を付けると、字幕や他のプログラムがこのウェブカメラの結果を読めるようになります。",
  "This stream is set by the config file or the command line.":
    "このストリームの設定は、設定ファイルかコマンドラインで変更します。",
  "Captions for OBS": "OBS 用の字幕",
  "Captions link": "字幕のリンク",
  "Make a link": "リンクを作成",
  "Revoke": "無効にする",
  "The link no longer works.": "リンクを無効にしました。",
  "The present link will stop working. Make a new one?":
    "いまのリンクは使えなくなります。新しく作成しますか？",
  "Only the person whom the camera follows": "カメラが追尾している人だけ",
  "Paste it into an OBS browser source. It reads only this stream's text, and is shown only now.":
    "OBS のブラウザソースに貼り付けてください。読めるのはこのストリームの文字だけです。リンクは再表示できません。",
  "This captions link is not valid. Make a new one in the console, under Streams.":
    "この字幕のリンクは無効です。コンソールの「ストリーム」で作り直してください。",
  "Waiting for the stream “{stream}”. Check it in the console.":
    "ストリーム「{stream}」を待っています。コンソールで状態を確認してください。",

  // Streams
  "No streams yet. Add a network camera's address to have it read all the time.":
    "ストリームはまだありません。ネットワークカメラのアドレスを追加すると、常時読み取ります。",
  "Add a stream": "ストリームを追加",
  "Add": "追加",
  "Remove": "削除",
  "Remove “{name}”?": "「{name}」を削除しますか？",
  "Name": "名前",
  "Letters, digits, “-” and “_”, with no spaces.":
    "英数字、「-」、「_」が使えます。空白は使えません。",
  "Address": "アドレス",
  "RTSP, RTSPS or HTTP MJPEG.": "RTSP、RTSPS、HTTP MJPEG に対応しています。",
  "User name": "ユーザー名",
  "Password": "パスワード",
  "Transport": "通信方式",
  "Turn clockwise": "時計回りに回転",
  "Accept any certificate (RTSPS, HTTPS)": "証明書を検証しない（RTSPS、HTTPS）",
  "The camera's certificate is not trusted. If it is your own camera, tick “Accept any certificate” under Streams.":
    "カメラの証明書を信頼できません。ご自分のカメラであれば、「ストリーム」で「証明書を検証しない」を選んでください。",
  "Most frames a second": "フレームレートの上限",
  "Spell": "文字にする",
  "Watch": "見る",
  "Set at start-up": "起動時に設定",
  "Sent by a browser or a program": "ブラウザーまたはプログラムから送信",
  "{width}×{height}, {fps} fps, {dropped} frames dropped":
    "{width}×{height}、{fps} fps、読み飛ばし {dropped} フレーム",

  // Cameras
  "No cameras yet. Add a VISCA pan-tilt-zoom camera to steer it, or to have it follow a person.":
    "カメラはまだありません。VISCA 対応の PTZ カメラを追加すると、操作や自動追尾ができます。",
  "Add a camera": "カメラを追加",
  "Camera": "カメラ",
  "Control link": "制御の接続先",
  "Model": "機種",
  "VISCA address": "VISCA アドレス",
  "Reverse pan": "パンを反転",
  "Reverse tilt": "チルトを反転",
  "Online.": "オンライン。",
  "Offline.": "オフライン。",
  "The camera does not answer. Check its power and cable.":
    "カメラが応答しません。電源とケーブルを確認してください。",
  "Pan {pan}°, tilt {tilt}°, zoom {zoom}×": "パン {pan}°、チルト {tilt}°、ズーム {zoom} 倍",
  "Joystick: drag, or use the arrow keys, and + and − to zoom":
    "ジョイスティック：ドラッグまたは矢印キーで操作、+ と − でズーム",
  "Zoom in": "ズームイン",
  "Zoom out": "ズームアウト",
  "Home": "ホーム",
  "Preset {n}": "プリセット {n}",
  "Store": "記憶",
  "Press this, then a number, to store the present view there":
    "これを押してから番号を押すと、いまの向きを記憶します",
  "To follow a person or to calibrate, open this camera's stream under Live.":
    "追尾や校正は、「ライブ」でこのカメラのストリームを開いて行います。",
  "Click a face in the picture to follow it.": "映像の顔をクリックすると追尾します。",
  "Whom to follow": "追尾する人",
  "The main face": "主な顔",
  "Follow": "追尾",
  "Stop following": "追尾を終了",
  "Not following.": "追尾していません。",
  "Following is paused by a manual move.": "手動で操作したため、追尾を中断しています。",
  "Looking for the person to follow…": "追尾する人を探しています…",
  "Following {who}.": "{who} を追尾中です。",
  "Framing and calibration": "構図と校正",
  "Framing": "構図",
  "Face": "顔",
  "Face and hands": "顔と手",
  "Zoom automatically": "自動ズーム",
  "Calibrate again": "再校正",
  "Calibrate": "校正",
  "Calibration moves the camera for about a minute to measure its lens, speed and delay.":
    "校正では約 1 分間カメラを動かし、画角・速度・遅延を測ります。",
  "Calibrating. Keep the scene still…": "校正中です。カメラの前で動かないでください…",

  // Chart and practice
  "A right hand, as others see it; the back of the hand is shaded. The shapes are averaged from recordings and no Deaf signer has checked them, so learn from a teacher too.":
    "相手から見た右手です。手の甲には色を付けています。形は記録の平均で、ろう者の確認は受けていません。指導者からも学んでください。",
  "Show as in a mirror (or a left hand, as others see it)":
    "鏡に映した向き（相手から見た左手）で表示",
  "Voiced and small kana": "濁音・半濁音・小書き文字",
  "Hold the shape still.": "この形で止めます。",
  "Follow the arrow.": "矢印のとおりに動かします。",
  "Make {base}, and move it outward.": "「{base}」の形で外側へ動かします。",
  "Make {base}, and move it up.": "「{base}」の形で上へ動かします。",
  "Make {base}, and pull it toward you.": "「{base}」の形で手前へ引きます。",
  "Practise with the webcam": "ウェブカメラで練習",
  "{kana} is right.": "「{kana}」は正解です。",
  "Your hand looks like {kana}.": "いまの手は「{kana}」に見えます。",
  "That shape is no kana yet.": "まだどの指文字にも見えません。",
  "Raise your hand into the picture.": "手を画面に入れてください。",
  "Shuffle": "順不同",
  "Hide the drawings": "絵を隠す",
  "A word in kana": "練習する言葉（かな）",
  "Practise it": "練習する",
  "Type the word in kana.": "ひらがなかカタカナで入力してください。",

  // Enrolment
  "Signers": "話者",
  "Show how you make a kana, then choose yourself as the signer under Live. Only the positions of your joints are kept, not pictures.":
    "自分の指文字を登録し、「ライブ」の「話者」で自分を選びます。保存するのは関節の位置だけで、画像は残しません。",
  "Signer's name": "話者の名前",
  "Kana to teach": "登録する文字",
  "Those that are misread, such as ちつぬ. Leave it empty for all 41.":
    "読み違えられる文字（例：ちつぬ）。空欄なら 41 文字すべてです。",
  "Teach signs": "指文字を登録",
  "Only kana that are held still can be taught. Teaching か also helps が.":
    "登録できるのは動きのない文字だけです。「か」を登録すると「が」にも使われます。",
  "People": "人物",
  "An enrolled person can be named in results and followed by a camera. Enrol only people who agree to it.":
    "登録した人は、結果に名前を付けたり、カメラで追尾したりできます。必ず本人の同意を得てください。",
  "Person's name": "人物の名前",
  "Enrol a face": "顔を登録",
  "Photos: {photos}": "写真 {photos} 枚",
  "Look straight at the camera.": "カメラをまっすぐ見てください。",
  "Turn a little to your left.": "少し左を向いてください。",
  "Turn a little to your right.": "少し右を向いてください。",
  "Raise your chin a little.": "少しあごを上げてください。",
  "Look at the camera and smile.": "カメラを見て笑ってください。",
  "Step {n} of {total}": "手順 {n} / {total}",
  "Picture {n} of {total}": "撮影 {n} / {total}",
  "Record": "撮影",
  "Use pictures…": "画像を使う…",
  "Skip": "飛ばす",
  "Finish": "終了",
  "Forget the samples of {kana}": "「{kana}」の登録を削除",
  "Forget": "削除",
  "Forget “{name}”?": "「{name}」の登録を削除しますか？",
};
