// Converts what edition 0.2.0 stored. It named a quiz answer by its rank in the quiz, and
// theme/filters/progress.lua now names it by its words. Every other name is the same in both.
"use strict";
{
  // By page and anchor, the quizzes of that edition: a line for each question, with its answers in order.
  // It describes that edition, so do not update it when a quiz changes.
  const ANSWERS = {
    "apprendre.html.apprendre-quiz": [
      "a1685a80.3bf4d572", "a1685a80.juste", "a1685a80.4b8691c1",
      "0955a46f.fb374d52", "0955a46f.8fa83057", "0955a46f.juste",
      "32ac52b1.juste", "32ac52b1.fcdfea57", "32ac52b1.db8b3005",
      "e8e48ab5.59779ee2", "e8e48ab5.juste", "e8e48ab5.34a1d95a",
      "6c3aed9c.6936c029", "6c3aed9c.ee0becf9", "6c3aed9c.juste",
    ],
    "apres.html.apres-quiz": [
      "91d2a348.juste", "91d2a348.d9c290d7", "91d2a348.d4e02985",
      "73ae9916.1231f6dc", "73ae9916.juste", "73ae9916.a1c605c4",
      "f62c3778.486a9115", "f62c3778.juste", "f62c3778.367ff6e5",
      "e9b965e2.85411043", "e9b965e2.f74dc2fe", "e9b965e2.juste",
      "668c853a.juste", "668c853a.88bfafe2", "668c853a.916d88f4",
    ],
    "arbres.html.arbres-quiz": [
      "96e45100.b6589fc6", "96e45100.356a192b", "96e45100.juste",
      "7070c036.15ae120d", "7070c036.juste", "7070c036.b3bd6855",
      "b384b65a.juste", "b384b65a.31e98903", "b384b65a.ee71080d",
      "24811192.juste", "24811192.107f2496", "24811192.ed269d3d",
      "08bc710a.60e2c8f3", "08bc710a.1c1b37fd", "08bc710a.juste",
    ],
    "decider.html.decider-quiz": [
      "daa33de9.b033568e", "daa33de9.95104fdc", "daa33de9.juste",
      "805b3d2e.d0ee1164", "805b3d2e.juste", "805b3d2e.09c2e87b",
      "1e2df622.juste", "1e2df622.e746c4b7", "1e2df622.ace5adba",
      "7c629256.9c5afe4b", "7c629256.fb3aa055", "7c629256.juste",
      "2a676161.juste", "2a676161.73a39854", "2a676161.cc630fc3",
    ],
    "evaluer.html.evaluer-quiz": [
      "1d18a2e6.f367efb4", "1d18a2e6.juste", "1d18a2e6.486455f9",
      "a866ef49.3ae2b5fc", "a866ef49.f48c46e3", "a866ef49.juste",
      "5ffe5dac.juste", "5ffe5dac.b3814dbd", "5ffe5dac.9133e5e4",
      "46474195.5a2266ec", "46474195.a5df166c", "46474195.juste",
      "adbc19f4.85f22a85", "adbc19f4.juste", "adbc19f4.33f381b5",
    ],
    "exercices.html.ex-quiz": [
      "719c166b.e7d0eea9", "719c166b.juste", "719c166b.96ef12ba",
      "d3b957bd.9db83aa3", "d3b957bd.25fd91a2", "d3b957bd.juste",
      "0a0582e9.juste", "0a0582e9.1e928120", "0a0582e9.180bcb66",
      "a85c7df9.fc5c34e8", "a85c7df9.juste", "a85c7df9.ed1b9096",
      "03b9f6c5.2ce67e8a", "03b9f6c5.60f15e48", "03b9f6c5.juste",
    ],
    "forets.html.forets-quiz": [
      "d77ac10a.22eb1cb2", "d77ac10a.f6e60d6d", "d77ac10a.juste",
      "96f1daf2.635e96a5", "96f1daf2.juste", "96f1daf2.3ff14a9a",
      "45f1a5e1.juste", "45f1a5e1.b9c9ba46", "45f1a5e1.538c769f",
      "5636159b.fac3eb4a", "5636159b.juste", "5636159b.e69562ab",
      "1389dd35.juste", "1389dd35.9e166228", "1389dd35.027f6bb9",
    ],
    "frontieres.html.frontieres-quiz": [
      "ded33a93.juste", "ded33a93.ba00be80", "ded33a93.9b45d085",
      "4763eb64.97ec0419", "4763eb64.juste", "4763eb64.fb6af383",
      "eccd9e80.36e0b207", "eccd9e80.juste", "eccd9e80.1c9a272f",
      "7e5d0bb0.5de9228a", "7e5d0bb0.047f8f21", "7e5d0bb0.juste",
      "8b6d5c1e.juste", "8b6d5c1e.03e2d40f", "8b6d5c1e.c14b14fe",
    ],
    "logistique-bayes.html.logistique-quiz": [
      "0b040fa3.b9865d96", "0b040fa3.juste", "0b040fa3.44931141",
      "39995b19.b1551b21", "39995b19.98a7b2fc", "39995b19.juste",
      "689d563f.juste", "689d563f.59260393", "689d563f.db238293",
      "da5c16b0.86e3ed60", "da5c16b0.a51405de", "da5c16b0.juste",
      "61ae50db.a6b2fda4", "61ae50db.juste", "61ae50db.46bd6058",
    ],
    "mesurer.html.mesurer-quiz": [
      "c0dc3ec2.eb6834b6", "c0dc3ec2.juste", "c0dc3ec2.91ae6f8d",
      "35ad5828.juste", "35ad5828.4862bfdd", "35ad5828.919736d1",
      "2ca3601c.juste", "2ca3601c.32e3403b", "2ca3601c.3e93d95b",
      "51f2f3b3.a484103c", "51f2f3b3.38753154", "51f2f3b3.juste",
      "65431079.4fe25009", "65431079.juste", "65431079.918329b4",
    ],
    "premier-essai.html.essai-quiz": [
      "9144d2e0.c3dff84a", "9144d2e0.4280c5f9", "9144d2e0.juste",
      "c9643bb4.de32e4e3", "c9643bb4.juste", "c9643bb4.47be7382",
      "78d53ffb.adaff62b", "78d53ffb.juste", "78d53ffb.70db9f0e",
      "93fc7432.juste", "93fc7432.2acf06df", "93fc7432.581cb482",
      "b1693972.1a632d0a", "b1693972.1892eef8", "b1693972.juste",
    ],
    "preparer.html.preparer-quiz": [
      "3873bc3d.681ee335", "3873bc3d.b528b609", "3873bc3d.juste",
      "0ba76805.juste", "0ba76805.09c2e87b", "0ba76805.539c58e9",
      "89993035.556d978a", "89993035.juste", "89993035.233849a1",
      "4d1db99e.juste", "4d1db99e.5dd9e058", "4d1db99e.7e40d7ba",
      "ff66093d.affdc4a4", "ff66093d.juste", "ff66093d.e0f10d59",
    ],
    "projet.html.projet-quiz": [
      "76874c56.de2d5f0f", "76874c56.juste", "76874c56.76073293",
      "230324b0.juste", "230324b0.54228361", "230324b0.f6d35e6c",
      "e87e8946.153974cb", "e87e8946.411bc645", "e87e8946.juste",
      "34d7170f.1d467031", "34d7170f.juste", "34d7170f.b90bbe2f",
      "eca9a21b.juste", "eca9a21b.9b07b0bd", "eca9a21b.1e9b505a",
    ],
    "regler.html.regler-quiz": [
      "6a88c0ef.0ce9f4bd", "6a88c0ef.juste", "6a88c0ef.2712415c",
      "a2f83a5f.31d2a846", "a2f83a5f.619dbdb1", "a2f83a5f.juste",
      "47c61b09.juste", "47c61b09.c77d3da0", "47c61b09.641beb7f",
      "9f92ac97.e88b6c35", "9f92ac97.juste", "9f92ac97.a0fd5f6f",
      "ba3c52b7.413acebc", "ba3c52b7.19caeb34", "ba3c52b7.juste",
    ],
    "voisins.html.voisins-quiz": [
      "d36a667b.juste", "d36a667b.e38b75b4", "d36a667b.60734294",
      "a6e79e79.7e3c66c9", "a6e79e79.c2acc01f", "a6e79e79.juste",
      "b4cb60bc.cc279e9d", "b4cb60bc.juste", "b4cb60bc.472016ee",
      "43702799.c6edcb93", "43702799.34a1d95a", "43702799.juste",
      "1ff73ac3.32c8d297", "1ff73ac3.juste", "1ff73ac3.80e5c56e",
    ],
  };

  preferences.follow(() => {
    for (const name of preferences.names()) {
      const [, page, anchor, rank] = name.match(/^repli\.([\w-]+\.html)\.([\w-]+)\.(\d+)$/) ?? [];
      const answer = ANSWERS[`${page}.${anchor}`]?.[rank];
      if (answer && preferences.set(`reponse.${page}.${answer}`, preferences.get(name))) preferences.set(name, null);
    }
  });
}
