import type { PublicSetName } from '../catalogue.ts';

/** Where one file of a set comes from. */
export interface Source {
  /** Its path within the set's folder. One that ends in `.gz` is packed when it is stored. */
  file: string;
  /** `owner/repository/commit` on GitHub. */
  commit: string;
  /** A file, a zip archive that holds the file, or a list of tables to join under their common header. */
  path: string | string[];
  /** Of the file's content, unpacked. */
  sha256: string;
}

function pinned(repository: string, commit: string, files: Omit<Source, 'commit'>[]): Source[] {
  return files.map((file) => ({ ...file, commit: `${repository}/${commit}` }));
}

export const SOURCES: Partial<Record<PublicSetName, Source[]>> = {
  parade: pinned('heyunh2015/PARADE_dataset', 'ee0daf026a79f3285c27be8f933393fdadbf3533', [
    {
      file: 'PARADE_train.txt.gz',
      path: 'PARADE_train.txt',
      sha256: 'c763561a7e6e2ec2b127b023ff9e4e0134dcdd3320f77da14dad426308cc5ddb',
    },
    {
      file: 'PARADE_validation.txt',
      path: 'PARADE_validation.txt',
      sha256: '7bbe251519a256c30e2bab86b90adeee2e3dc0254e99b0df95f679f8b2bb6a49',
    },
    {
      file: 'PARADE_test.txt',
      path: 'PARADE_test.txt',
      sha256: 'd443bfb378dc4ac81d1333657a49ce1d4256e8f477b662ff55323b45b6f73250',
    },
  ]),
  mrpc: [
    ...pinned('wasiahmad/paraphrase_identification', '88b208d0d094ab945d2401d9393531be1fec0076', [
      {
        file: 'msr_paraphrase_train.txt.gz',
        path: 'dataset/msr-paraphrase-corpus/msr_paraphrase_train.txt',
        sha256: '61a88818ec384d8465297dda1883b469f1b22d442ab90183d13e06233b180591',
      },
      {
        file: 'msr_paraphrase_test.txt',
        path: 'dataset/msr-paraphrase-corpus/msr_paraphrase_test.txt',
        sha256: '0360d0d3427a0ae14882e2b3a799df0fab6cb5203d5e8ee481949283da62acb6',
      },
    ]),
    ...pinned('MegEngine/Models', '78882f9cbaa037ad701f47d47bb80b66ad95ce87', [
      {
        file: 'dev_ids.tsv',
        path: 'official/nlp/bert/glue_data/MRPC/dev_ids.tsv',
        sha256: '971d7767d81b997fd9060ade0ec23c4fc31cbb226a55d1bd4a1bac474eb81dc7',
      },
    ]),
  ],
  qqp: [
    ...pinned(
      'haroonshakeel/multi-cascaded-deep-network-for-paraphrase-identification',
      '3ae8e29eea1b362bbb4f8e2689b368b0b00cc027',
      [
        {
          file: 'wang2017/dev.tsv.gz',
          path: 'data/quora/_dev.tsv',
          sha256: 'cb95d96b040f19dabf5a9bfa277f9d4f8e43537d25412a870d18470cfa002c4d',
        },
        {
          file: 'wang2017/test.tsv.gz',
          path: 'data/quora/_test.tsv',
          sha256: '60283696a07edcd80a863d17460720c382b253915e3c7b9be0b2baf634b69d17',
        },
      ],
    ),
    ...pinned('gpoesia/minbert-default-final-project', '7ac8260577fc12a86c7aaf38918056c30054ef39', [
      {
        file: 'cs224n/quora-dev.csv.gz',
        path: 'data/quora-dev.csv',
        sha256: 'bfa3cc954a9ba300ae776a980141de65f622a3c1b97e3fd905d63245bc36d5ad',
      },
    ]),
    ...pinned('water-00/NKU-NLP-project', '41595a7fca71fd9cf2377ad6dada4bade0e6ddb6', [
      {
        file: 'cs224n/quora-train-small.csv',
        path: 'data/quora-train-small.csv',
        sha256: 'e9ba85c230f966c64a3ce0abb575ab053eecdf8f8f5d1f08e3ada12b1b0e8f00',
      },
      {
        file: 'cs224n/quora-train-pre-left.csv.gz',
        path: 'data/quora-train-pre-left.csv',
        sha256: '25c420909cfc86b64ef73de7dd8b7b00af7499e375a4180e02d4db1a6327373b',
      },
    ]),
  ],
  paws: pinned('mizt07/paraphrase-generation', 'cafd8a31128a70bfcafff4cec6135ab5d4517c30', [
    {
      file: 'dev.tsv.gz',
      path: 'data/paws/dev.tsv',
      sha256: 'ea2ac6cfbd1eec4788504576a710856d713e9fa244f108f49755453a40acebdb',
    },
    {
      file: 'test.tsv.gz',
      path: 'data/paws/test.tsv',
      sha256: 'da26f2c41c2bca65438360c4f4ad4b752bdf298faee41d746df6ed5a277f5eb8',
    },
  ]),
  mqp: pinned('curai/medical-question-pair-dataset', '6c7f7fd7a53cedc6fec105c0c6cb78f2e9a82cd1', [
    { file: 'mqp.csv', path: 'mqp.csv', sha256: '94ecd609a9ca9350e1cff2438aa55a034762f01c1a68732aaae3e4be7b03cf57' },
  ]),
  stsb: pinned('aivilmo/textual-similarity', '3fe0911a2e267b1cd7b2602c095c402ebadf4271', [
    {
      file: 'sts-train.csv',
      path: 'stsbenchmark/sts-train.csv',
      sha256: 'd52e1db23c2483099f2ff4d9cd80a0f98be6438748b65e21f2f2244da0164ab1',
    },
    {
      file: 'sts-dev.csv',
      path: 'stsbenchmark/sts-dev.csv',
      sha256: '5d7e944d8b02734b07bfdb5df67db3420c64bed153fcaa1ba47ad03480cf4234',
    },
    {
      file: 'sts-test.csv',
      path: 'stsbenchmark/sts-test.csv',
      sha256: 'affe45928a66ee5a708531233c95b7dacbbdc57f974f002a3d32ea0180cf816a',
    },
  ]),
  sick: pinned('brmson/dataset-sts', 'e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081', [
    {
      file: 'SICK_train.txt',
      path: 'data/sts/sick2014/SICK_train.txt',
      sha256: '266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e',
    },
    {
      file: 'SICK_trial.txt',
      path: 'data/sts/sick2014/SICK_trial.txt',
      sha256: '5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56',
    },
    {
      file: 'SICK_test_annotated.txt',
      path: 'data/sts/sick2014/SICK_test_annotated.txt',
      sha256: '2b8aa806658d6fc23c6824c83776c2d4fee7556000817b5ec0f982861413b7d0',
    },
  ]),
  negation: pinned('dmlls/cannot-dataset', '843daad94b37d816ee410ee7e7fb1e040c76310f', [
    {
      file: 'wikifactcheck.tsv.gz',
      path: [
        'datasets/wikifactcheck-english/processed/wikifactcheck_english_0.tsv',
        'datasets/wikifactcheck-english/processed/wikifactcheck_english_1.tsv',
        'datasets/wikifactcheck-english/processed/wikifactcheck_english_2.tsv',
        'datasets/wikifactcheck-english/processed/wikifactcheck_english_3.tsv',
        'datasets/wikifactcheck-english/processed/wikifactcheck_english_4.tsv',
      ],
      sha256: '55a8d5607369cf6f4835d0c826112f58f841aca960e61faacf6e8468606dc390',
    },
    {
      file: 'reviews.tsv.gz',
      path: ['datasets/sentiment-labelled-sentences/processed/sentiment_labelled_sentences.tsv'],
      sha256: 'ccc47bb9b209a2a18f351c4cbe0fb178b055fab034b45f103269814d408e0a2c',
    },
  ]),
  'breaking-nli': pinned('BIU-NLP/Breaking_NLI', '8a7658c1ce6b732f4e8af3b06560f1a13b8b18b0', [
    {
      file: 'dataset.jsonl.gz',
      path: 'breaking_nli_dataset.zip',
      sha256: '72d182edc66b20e404295567d2dc5c50751071c7ab980e791273a51df4334cf1',
    },
  ]),
  biosses: pinned('hieunguyen7337/KeBioLM', 'bc7c3667c786236252ba5b26b3b921197465b7a3', [
    {
      file: 'train.tsv',
      path: 'data/BIOSSES/train.tsv',
      sha256: '19dfcb8d4f07636422cb4b945992131383bf0dfa87847012673abcfc026aa9e7',
    },
    {
      file: 'dev.tsv',
      path: 'data/BIOSSES/dev.tsv',
      sha256: '15902014e1cf828aaf39ab83051063af3b4aec0f6e38edc3ea609299221d4735',
    },
    {
      file: 'test.tsv',
      path: 'data/BIOSSES/test.tsv',
      sha256: 'dd68d01d5cc0f73d6790a94b054fdb14b0cd443979f7fc42d1d98aba2cb6791b',
    },
  ]),
  banking77: pinned('PolyAI-LDN/task-specific-datasets', '57ec275d8078af65b7731c2a98be812d844a6d6b', [
    {
      file: 'train.csv',
      path: 'banking_data/train.csv',
      sha256: 'b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b',
    },
    {
      file: 'test.csv',
      path: 'banking_data/test.csv',
      sha256: 'd12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d',
    },
  ]),
  afqmc: pinned('zejunwang1/CSTS', '2e7eeedf505c78bf39d34f836773081cfc98af0c', [
    {
      file: 'train.tsv.gz',
      path: 'AFQMC/train.txt',
      sha256: '48642eebd4dcd2fa099ad20b47fdbda456bdc396f8359aa4384a452a36f31eb7',
    },
    {
      file: 'dev.tsv',
      path: 'AFQMC/dev.txt',
      sha256: 'bd5136527078950a4d624a3d903ce86950cafb26b5092559b64c418e015f0df3',
    },
  ]),
};
