# Every key of a study, with its default. `hint` is the message for a value that does not fit.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [name, corpus]
properties:
  name:
    description: Results go to `results/NAME/` under the working folder.
    type: string
    pattern: '^\w([\w. -]{0,78}\w)?$'
    hint: use up to 80 letters, digits, spaces, dots, dashes and underscores, with a letter or digit at each end.
  seed:
    description: Seeds every random choice.
    type: integer
    minimum: 0
    maximum: 4294967295
    default: 0
  corpus:
    type: object
    additionalProperties: false
    anyOf: [{required: [path]}, {required: [download]}]
    hint: give `path`, a manifest or a corpus folder.
    properties:
      path: &path
        description: A manifest, or a corpus folder in a known layout.
        type: string
        format: path
      download: &download
        type: object
        additionalProperties: false
        required: [url, checksum]
        properties:
          url:
            description: A zip archive of the corpus, fetched when there is no `path`.
            type: string
          checksum:
            description: The archive's checksum, as `md5:HEX` or `sha256:HEX`.
            type: string
            pattern: '^(md5:[0-9a-fA-F]{32}|sha256:[0-9a-fA-F]{64})$'
            hint: write it as md5:HEX or sha256:HEX.
          folder:
            description: The corpus folder inside the archive.
            type: string
            default: .
      columns: &columns
        description: "The manifest's own heading for a column, such as `{label: emotion}`, or `none`."
        type: object
        propertyNames:
          enum: [id, path, speaker, label, transcript, split, start, end, duration, channel]
        additionalProperties: {type: string}
        default: {}
      classes: &classes
        description: The labels that make up each class, or for one class `all other labels`. With none, each label is a class.
        type: object
        additionalProperties: {type: array, items: {type: string}}
        default: {}
      labels: &labels
        description: The label file of a Kaldi data folder or of FAU Aibo, where it is not the usual one, or an audformat database's tables of labels.
        type: string
      transcripts: &transcripts
        description: Transcripts in a file of their own, a line of `id word word ...` each.
        type: string
        format: path
      encoding: &encoding
        description: The encoding of the corpus's text files and tables of features, such as `cp1252`. UTF-8, and UTF-16 with a byte-order mark, need none.
        type: string
      ignore: &ignore
        description: Labels whose utterances are left out of classification, and listed.
        type: array
        items: {type: string}
        default: []
      test_speakers:
        description: Speakers held out as the test split.
        type: array
        items: {type: string}
        default: []
      accept_shared_speakers:
        description: Go on although a speaker is in both splits. Every table then says so.
        type: boolean
        default: false
      accept_confound: &accept_confound
        description: Go on although sample rate, format or band alone tells a class. Every table then says so.
        type: boolean
        default: false
      expected_counts:
        description: "Stop unless the corpus has these counts, such as `{train: {NEG: 3358}}`."
        type: object
        propertyNames:
          enum: [train, test]
        additionalProperties: {type: object, additionalProperties: {type: integer}}
        default: {}
      skip_unreadable: &skip_unreadable
        description: List and leave out audio that cannot be used, and copies that disagree, instead of stopping.
        type: boolean
        default: false
      synthetic: &synthetic
        description: Marks every table and figure as coming from synthetic speech.
        type: boolean
        default: false
  test_corpus:
    description: A second corpus, all of which is the test split. It takes the keys that describe `corpus`, whose `classes` and `ignore` hold unless it has its own, and `namesakes`, which says that speakers of the same name are other people.
    type: object
    additionalProperties: false
    anyOf: [{required: [path]}, {required: [download]}]
    hint: give `path`, a manifest or a corpus folder.
    properties:
      path: *path
      download: *download
      columns: *columns
      classes: *classes
      labels: *labels
      transcripts: *transcripts
      encoding: *encoding
      ignore: *ignore
      accept_confound: *accept_confound
      skip_unreadable: *skip_unreadable
      synthetic: *synthetic
      namesakes:
        type: boolean
        default: false
  folds:
    type: object
    additionalProperties: false
    default: {}
    properties:
      count:
        description: Cross-validation folds. A count of at least the speakers leaves one out at a time.
        type: integer
        minimum: 2
        default: 10
      inner:
        description: Folds inside each training set, on which every choice is made.
        type: integer
        minimum: 2
        default: 5
      by:
        description: What a fold keeps whole, which is `speaker`, `utterance` or a further column of the corpus.
        type: string
        default: speaker
  language:
    description: With no `recognisers`, picks the stock Vosk model. It is also Whisper's language, and that of `text`.
    type: string
  recognisers:
    description: Recognisers by a name of your choice. The first one feeds the `words` system.
    type: object
    propertyNames:
      pattern: '^(?!reference$|simulated$)\w[\w-]{0,39}$'
      hint: a name has up to 40 letters, digits, dashes and underscores, and is neither `reference` nor `simulated`.
    kinds: # of recognisers/registry.py; the first that fits is taken
      trained-vosk:
        picked_by: ["train: vosk"]
        takes: [encoding, folds, lexicon, background_text, arpa, background_weight]
      gmm:
        picked_by: ["train: gmm"]
        takes: [encoding, folds, lexicon, background_text, arpa, background_weight, background, adaptation, speakers, lm_weight, insertion_penalty]
      ctc:
        picked_by: [ctc]
        takes: [language, encoding, folds, lexicon, background_text, arpa, background_weight, lm_weight, insertion_penalty]
        defaults: {lm_weight: 1}
      whisper:
        picked_by: [whisper]
        takes: [language]
      imported:
        picked_by: [hypotheses]
        takes: [missing_as_empty, column, encoding]
      vosk:
        picked_by: [vosk, language]
        takes: [most_unknown_percent]
    additionalProperties:
      type: object
      additionalProperties: false
      anyOf:
        - required: [vosk]
        - required: [language]
        - required: [train]
        - required: [ctc]
        - required: [whisper]
        - required: [hypotheses]
      hint: give one of `vosk`, `language`, `train`, `ctc`, `whisper` and `hypotheses`.
      properties:
        vosk:
          description: A Vosk model's folder, or the name of a stock model.
          type: string
          format: path-or-vosk-name
        language:
          description: Alone, the stock Vosk model for this language. With `whisper` or MMS, the language to transcribe.
          type: string
        most_unknown_percent:
          description: A Vosk model is refused if more of the reference words are outside its vocabulary.
          type: number
          minimum: 0
          maximum: 100
          default: 80
        ctc:
          description: A CTC model's hub name or folder, such as wav2vec2's or MMS's. Needs the extra `neural`.
          type: string
          format: path-or-hub-name
        whisper:
          description: A Whisper model's hub name or folder. Needs the extra `neural`.
          type: string
          format: path-or-hub-name
        hypotheses:
          description: Hypotheses made elsewhere, as CTM, a table or Kaldi text.
          type: string
          format: path
        missing_as_empty:
          description: Take an utterance that is missing from `hypotheses` as one with no words.
          type: boolean
          default: false
        column:
          description: The column of a table of `hypotheses` that holds the words, where that is in doubt.
          type: string
        encoding:
          description: The encoding of the recogniser's text files, as for `corpus.encoding`.
          type: string
        train:
          description: Train a model of this kind on the corpus.
          type: string
          enum: [vosk, gmm]
        lexicon:
          description: Pronunciations, a line of `word phone phone ...` each. With none, CMUdict's for English, and else letters.
          type: string
          format: path
        background:
          description: A manifest of other people's transcribed speech, which a GMM trains on before MAP adaptation.
          type: string
          format: path
        background_text:
          description: Further text for the language model, a sentence a line.
          type: string
          format: path
        arpa:
          description: A further n-gram language model, as an ARPA file, which may be gzipped.
          type: string
          format: path
        background_weight:
          description: The background's share in the language model.
          type: number
          exclusiveMinimum: 0
          exclusiveMaximum: 1
          default: 0.2
        adaptation:
          description: How far a GMM adapts to each speaker. Each step includes those before it.
          type: string
          enum: [none, cmvn, vtln, fmllr]
          default: fmllr
        speakers:
          description: Whom a GMM adapts to, the corpus's speakers or automatic clusters.
          type: string
          enum: [known, clustered]
          default: known
        lm_weight:
          description: The language model's weight against the acoustic model. With `ctc`, the default is 1.
          type: number
          exclusiveMinimum: 0
          default: 14
        insertion_penalty:
          description: The cost of each word, applied to the lattices of a GMM or a CTC model.
          type: number
          default: 0
        folds:
          description: How many models share the training speakers, each decoding those it has not heard.
          type: integer
          minimum: 2
          default: 3
    default: {}
  beams:
    description: Decoder beams, which may be fractions. With `auto`, a pilot picks them for each recogniser.
    oneOf:
      - {const: auto}
      - {type: array, items: {type: number, exclusiveMinimum: 0, maximum: 100}, minItems: 1, maxItems: 100}
    hint: give `auto`, or a list of up to 100 numbers, each over 0 and at most 100.
    unpiloted: [1, 1.5, 2, 3, 4, 6, 8, 13] # what `auto` is without transcripts
    default: auto
  vosk_catalogue:
    description: Where the list of stock Vosk models is.
    type: string
    default: https://alphacephei.com/vosk/models/model-list.json
  accuracy_unit:
    description: What recognition accuracy counts. `character` suits a language whose spacing varies, such as Korean.
    type: string
    enum: [word, character]
    default: word
  text:
    type: object
    additionalProperties: false
    default: {}
    properties:
      language:
        description: The language of the words. With none, that of the study, of a recogniser or of a known corpus.
        type: string
      numbers:
        description: Spell out digits, where the language is known.
        type: boolean
        default: true
      abbreviations:
        description: Take `U.S.A.`, `USA` and `u s a` for the same.
        type: boolean
        default: true
      letter_forms:
        description: Use the language's letter case and one form of each letter, without optional vowel marks.
        type: boolean
        default: true
      split_unspaced:
        description: Take each character of a script without spaces for a word.
        type: boolean
        default: true
  kaldi:
    description: A folder with Kaldi's, OpenFst's and OpenGRM's programs. With none, they are installed.
    type: string
    format: path
  shard_minutes:
    description: The most audio that one extraction or decoding job takes.
    type: number
    exclusiveMinimum: 0
    default: 30
  levels:
    description: With `normalised`, a recording's gain changes nothing. `calibrated` keeps absolute level as a cue.
    type: string
    enum: [normalised, calibrated]
    default: normalised
  augmentation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      copies:
        description: How many degraded copies of each training utterance the voice systems learn from.
        type: integer
        minimum: 0
        maximum: 20
        default: 2
      noise:
        description: A folder of your own noise recordings, which half of the noisy copies then use.
        type: string
        format: path
  robustness:
    description: Also score a sample of held-out utterances under noise, a room, a telephone line, another gain and loose cuts.
    type: boolean
    default: true
  gpu:
    description: Ask a cluster for a GPU for each job that runs a neural network.
    type: boolean
    default: false
  acoustic:
    type: object
    additionalProperties: false
    default: {}
    properties:
      features:
        type: object
        additionalProperties: false
        default: {}
        properties:
          pitch_floor:
            description: The lowest pitch, in Hz.
            type: number
            minimum: 40
            maximum: 400
            default: 75
          pitch_ceiling:
            description: The highest pitch, in Hz.
            type: number
            minimum: 150
            maximum: 1200
            default: 600
          formant_ceiling:
            description: Six formants are sought below this, in Hz.
            type: integer
            minimum: 4000
            maximum: 8000
            multipleOf: 50
            default: 6600
          band:
            description: The band that is analysed. `narrowest` is that of the narrowest recording.
            type: string
            enum: [narrowest, wide, telephone]
            default: narrowest
      tables:
        description: Tables of your own features that join the system `acoustic`, by the name of the group that each makes.
        type: object
        propertyNames:
          pattern: '^(?!(pitch|intensity|loudness|mfcc|formants|spectrum|glottal|other|linguistic)$)\w[\w-]{0,39}$'
          hint: a name has up to 40 letters, digits, dashes and underscores, and is not that of a built-in group.
        additionalProperties: {type: string, format: path}
        default: {}
      feature_counts:
        description: How many of the best features to try. A count above their number means all.
        type: array
        items: {type: integer, minimum: 1}
        minItems: 1
        default: [20, 40, 80, 160, 320, 640, 100000]
      kernel:
        description: The kernel of the `acoustic` system.
        type: string
        enum: [rbf, polynomial, linear]
        default: rbf
      costs:
        description: Values of the SVM's C to try.
        type: array
        items: {type: number, exclusiveMinimum: 0}
        minItems: 1
        default: [1, 3, 10]
      gammas:
        description: RBF widths to try, each divided by the number of features.
        type: array
        items: {type: number, exclusiveMinimum: 0}
        minItems: 1
        default: [0.1, 0.3, 1]
      degrees:
        description: Polynomial degrees to try.
        type: array
        items: {type: integer, minimum: 1, maximum: 8}
        minItems: 1
        default: [2, 3]
      balancing:
        description: Class weights, or the 2009 paper's split of the majority class.
        type: string
        enum: [weights, split]
        default: weights
      experiments:
        description: Also compare feature groups, counts, kernels, balancing and early fusion.
        type: boolean
        default: true
  embeddings:
    description: Speech encoders by hub name, with any `@REVISION`, or by folder, each one more system. Needs the extra `neural`.
    type: array
    items: {type: string, format: path-or-hub-name}
    uniqueItems: true
    default: []
  systems:
    description: Further systems by a name of your choice, each scored under that name.
    type: object
    propertyNames:
      pattern: '^\w[\w-]{0,39}$'
      hint: a name has up to 40 letters, digits, dashes and underscores.
    additionalProperties:
      type: object
      additionalProperties: false
      anyOf: [{required: [features]}, {required: [scores]}]
      hint: give `features` or `scores`.
      properties:
        features:
          description: "`acoustic`, a table of your own features, a speech encoder, or another system whose features to use."
          type: string
          format: path-or-system-name
        classifier:
          description: A scikit-learn classifier's import path, or `svm`. With none, an encoder gets its probe, and other features the SVM of `acoustic`.
          type: string
        options:
          description: The arguments of that scikit-learn classifier.
          type: object
          additionalProperties: {format: python-value}
          default: {}
        grid:
          description: "Arguments to choose on the inner folds, such as `{C: [0.1, 1, 10]}`."
          type: object
          additionalProperties: {type: array, items: {format: python-value}, minItems: 1}
          default: {}
        scores:
          description: A table of class scores that were made elsewhere.
          type: string
          format: path
    default: {}
  speaker_normalisation:
    description: Also score each voice system with every speaker's features standardised on their own.
    type: boolean
    default: false
  words:
    type: object
    additionalProperties: false
    default: {}
    properties:
      classifiers:
        description: The word classifiers to sweep. `words` takes the best on each fold's inner folds.
        type: array
        items: {type: string, enum: [salience, svm, dmnb, salience-confidence, svm-confidence, dmnb-confidence]}
        minItems: 1
        uniqueItems: true
        default: [salience, svm, dmnb, salience-confidence, svm-confidence, dmnb-confidence]
      encoder:
        description: A sentence encoder by hub name or folder, as one more classifier. Needs the extra `neural`.
        type: string
        format: path-or-hub-name
      pooling:
        description: How the encoder's tokens become one vector. `own` is what the model states, or else the mean.
        type: string
        enum: [own, mean]
        default: own
      prefix:
        description: Text to put before each sentence for the encoder. With none, the prompt that the model states.
        type: string
      salience:
        type: object
        additionalProperties: false
        default: {}
        properties:
          order:
            description: The longest n-gram of `salience`.
            type: integer
            minimum: 1
            maximum: 5
            default: 2
          confidence_order:
            description: The longest n-gram of `salience-confidence`.
            type: integer
            minimum: 1
            maximum: 5
            default: 3
          smoothing:
            description: How many made-up occurrences pull an n-gram's class shares to the prior.
            type: number
            exclusiveMinimum: 0
            default: 5
          add_prior:
            description: Add each class's log prior to its score, which favours WAR over UAR.
            type: boolean
            default: false
      svm:
        type: object
        additionalProperties: false
        default: {}
        properties:
          order:
            description: The longest n-gram of the bag-of-words SVM.
            type: integer
            minimum: 1
            maximum: 5
            default: 2
          cost:
            description: Its C.
            type: number
            exclusiveMinimum: 0
            default: 0.03
      dmnb:
        type: object
        additionalProperties: false
        default: {}
        properties:
          order:
            description: The longest n-gram of DMNB.
            type: integer
            minimum: 1
            maximum: 5
            default: 1
  simulation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      when:
        description: When to sweep simulated word errors too.
        type: string
        enum: [text-only, always, never]
        default: text-only
      accuracies:
        description: The word accuracies to aim at, in percent.
        type: array
        items: {type: number, minimum: 0, maximum: 100}
        minItems: 1
        maxItems: 100
        default: [20, 35, 50, 60, 70, 80, 90, 100]
      deletions:
        description: The share of the errors that are deletions.
        type: number
        minimum: 0
        maximum: 1
        default: 0.3
      insertions:
        description: The share that are insertions. The rest are substitutions.
        type: number
        minimum: 0
        maximum: 1
        default: 0.15
  margin:
    description: How many points of UAR a cheaper beam may lose and still count as good enough.
    type: number
    exclusiveMinimum: 0
    default: 3
  final:
    description: The system to save. With `auto`, it is the fusion of all that can be had from new audio.
    type: string
    default: auto
  target:
    description: The class that a detector looks for. With none, NEG, or else anger, or else the rarest.
    type: string
  published:
    description: Figures from elsewhere, for the report to print beside the study's own.
    type: array
    items:
      type: object
      additionalProperties: false
      required: [system, split, uar, war, source]
      properties:
        system: {type: string}
        split: {type: string, enum: [dev, test]}
        uar: {type: number}
        war: {type: number}
        source: {type: string}
        remark: {type: string}
    default: []
