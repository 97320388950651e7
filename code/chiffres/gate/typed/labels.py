"""Numbers that name or define a thing and report nothing: dates, versions, labels, idioms.

Each rule needs the words around the number, in French or English, and reads plain text.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

# How many characters around a number the rules look at.
REACH = 110
# The space between two words, with any emphasis or hidden markup.
S = r"[\s\x00*_]{1,12}+"
TO = rf"(?:{S})?(?:-{{1,2}}|–)(?:{S})?"
AND = rf"(?:,{S}|,?{S}(?:et|ou|à|and|or|to|through|&){S}|{TO})"
# The numeral ends here.
END = r"(?![\d%]|[.,/:]\d)"

NOT_PLURALS = (
    "dans|sans|mais|alors|après|puis|depuis|plus|pas|[nv]ous|[ldcsmt]es|[nv]os|leurs|ils|elles|aux"
    "|sous|jamais|parfois|toujours|vers|lors|hors|dès|très|tous|toutes|plusieurs|ceux"
    "|is|was|has|as|its|his|this|thus|does|versus|vs|across|unless|whereas|always"
    "|(?:show|describe|give|explain|cover|introduce|use|mean|add|list|propose|contain|remain)s"
)
UNITS = (
    r"%|€|\$|(?:pour cent|per ?cent|points?|fois|times|euros|dollars|people|children|[wo]*men|ms|s"
    r"|[kmg][gbo]|km|rendez-vous|sur \d+|out of)\b"
)
COUNTED_THINGS = (
    "patiente?|ligne|observation|exemple|individu|personne|erreur|absente?|absence|ca|fleur|jour"
    "|row|sample|example|error|case|record|day|image|variable|feature|faux|vrai|false|true"
)
# Each of these three follows a number, and fails if the next word makes it a quantity: a unit or a
# counted thing ("classe 3 patients"), any plural, or a measure in the singular ("1 jour").
NO_COUNT = rf"{END}(?! *\s?(?:{UNITS})| *\s(?:{COUNTED_THINGS})s\b| *\sfaux\b)"
NO_PLURAL = rf"{NO_COUNT}(?!\s(?!(?:{NOT_PLURALS})\b)(?-i:[a-zà-ÿ-]+[sx])\b)"
NO_MEASURE = (
    rf"(?!\s(?:{COUNTED_THINGS}|an|mois|semaine|heure|minute|seconde?|year|month|week|hour|euro"
    r"|dollar|[cm]?m|k?g)\b)"
)

YEAR = r"(?:1[5-9]|20)\d\d"
YEARS = rf"{YEAR}(?:{AND}(?:en{S})?{YEAR}|{TO}\d\d){{0,5}}+{NO_PLURAL}"
DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:er|st|nd|rd|th)?"
MONTH = (
    r"(?:janv(?:ier|\.)|févr(?:ier|\.)|mars|avr(?:il|\.)|mai|juin|juil(?:let|\.)|août|septembre"
    r"|octobre|novembre|déc(?:embre|\.)|(?-i:January|February|March|April|May|June|July|August"
    r"|September|October|November|December|(?:Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\b\.?))(?!\w)"
)
CLOCK = r"[012]?\d(?::[0-5]\d(?::[0-5]\d)?|\s?h(?:\s?[0-5]\d)?\b|\s?[ap]m\b)"
AT = rf"(?:(?:T|,?{S}(?:(?:à|at){S})?){CLOCK})?"
# The words after which "de 2009" or "of 2009" is a date.
DATED = (
    "article|papier|livre|ouvrage|édition|étude|enquête|recensement|loi|règlement|rapport|thèse"
    "|concours|compétition|version|données|fichier|crise|élection|date|datent|datant|partir|cours"
    "|paper|book|edition|study|survey|census|law|act|report|thesis|competition|release|data|dataset"
    "|crisis|election|season|cohort|end|start|beginning|as|class"
)
AUTHOR = r"(?-i:[A-ZÀ-Ý][a-zà-ÿ][\w’'-]*+|al\.|coll\.)"
DATES = [
    rf"(?:{DAY}(?:{AND}|{S}au{S}))?{DAY}{S}(?:of{S})?{MONTH}(?:,?{S}{YEAR}{NO_PLURAL})?{AT}",
    rf"(?-i:(?=[A-Z])){MONTH}{S}{DAY}{NO_PLURAL}(?:,?{S}{YEAR}{NO_PLURAL})?{AT}",
    rf"{MONTH}{S}(?:of{S})?{YEARS}",
    rf"{YEAR}-[01]\d-[0-3]\d{AT}|[0-3]?\d[/.-][0-3]?\d[/.-]{YEAR}{AT}",
    r"(?:en|in|depuis|since|dès|avant|before|après|after|until|till|during|circa|années?|an|years?"
    r"|fin|début|mi|early|late|mid|printemps|été|automne|hiver|spring|summer|autumn|fall|winter"
    rf"|édition|edition|promotion|session|saison|rentrée|copyright|back{S}to)(?:{S}|-){YEARS}",
    rf"(?:{DATED})s?{S}(?:de|of|from){S}{YEARS}|remont\w+{S}à{S}{YEARS}",
    rf"{YEAR}{S}(?:{DATED})\b|(?:années|the){S}(?:{YEAR}s|[2-9]0s)\b|années{S}[2-9]0{NO_PLURAL}",
    rf"{YEAR}s\b",
    rf"{AUTHOR}{S}\({YEAR}[a-c]?(?=[),;])|{AUTHOR},?{S}{YEAR}[a-c]?(?=[);]|,{S}p)",
]

ORDINAL = r"\d{1,3}[\x00^]{0,5}(?:e|è?re|er|nde?|i?[èe]me|st|rd|th|ᵉʳ?|ʳᵉ)s?(?![\w-]\d|[^\W_])"
# "Il est 2e" gives a rank, which is a result.
NOT_A_PREDICATE = r"(?<!\best )(?<!\bsont )(?<!\bque )(?<!\bis )(?<!\bare )(?<!\bonly )"

VERSION = r"[12]?\d\.\d{1,2}(?:\.[\dx]+)?"
# A score may follow the name of a library that fits models, so "xgboost 0.89" is no version.
LIBRARIES = (
    r"scikit-learn|sklearn|pandas|numpy|scipy|matplotlib|seaborn|statsmodels|polars|plotly|xgboost"
    r"|lightgbm|(?:py)?torch|tensorflow|keras|jax|tidymodels|tidyverse|ggplot2|dplyr|tidyr|readr"
    r"|purrr|stringr|data\.table|knitr|rmarkdown|shiny|quarto|pandoc|typst|jupyter(?:lab)?|ipython"
    r"|julia|spark|duckdb|sqlite|git|pip|conda|django|flask|web|html|http|tls|usb|apache|[al]?gpl"
    r"|(?-i:BY(?:-[A-Z]{2})*)"
)
SYSTEMS = (
    r"Windows|Ubuntu|Debian|Fedora|macOS|iOS|Android|Java|Node(?:\.js)?|PostgreSQL|MySQL|CUDA"
    r"|Excel|Office|RStudio|Firefox|Chrome|Safari|Docker|Bootstrap|Stata|SAS|SPSS|MATLAB|GPL"
)
AT_LEAST = rf"(?:{S}\(?(?:[>=]=|≥)\s?|[>=]=|{S})"
VERSIONS = [
    rf"Python{AT_LEAST}[23](?:\.1?\d)?(?:{AND}[23](?:\.1?\d)?)*{NO_COUNT}",
    rf"(?-i:R){AT_LEAST}[2-5](?:\.\d{NO_COUNT}|{S}(?:ou{S}plus|or{S}(?:later|newer)))",
    rf"(?:{LIBRARIES}){AT_LEAST}[1-9](?:\.[12]?\d{NO_COUNT}|{NO_PLURAL})",
    rf"(?-i:{SYSTEMS}){AT_LEAST}\d{{1,4}}(?:\.\d{{1,2}})?{NO_COUNT}",
    rf"(?:versions?|release){AT_LEAST}(?:{VERSION}(?:{AND}{VERSION})*|\d{{1,2}}|{YEAR}){NO_COUNT}",
    rf"v{VERSION}{END}|(?<![.,])\d{{1,4}}\.\d{{1,2}}(?:\.\d{{1,3}}){{1,2}}{END}",
]

PART = (
    r"chap(?:itre|ter)?|sec(?:tion)?|fig(?:ure)?|tab(?:le|leau)?|exerci[cs]e|[ée]q(?:uation)?"
    r"|annexe|appendix|partie|part|tome|vol(?:ume)?|théorème|theorem|lemm[ea]|définition|definition"
    r"|algorithme?|listing|paragraphe?|art(?:icle)?|leçon|lesson|lecture|module|étape|step|question"
    r"|exemple|example|problème|problem|règle|rule|item|diapositive|slide|tp|td|lab|homework"
)
PART_NUMBER = r"(?!0)[1-3]?\d(?:\.(?!0)[12]?\d)*"
KIND = (
    "classe|class|label|étiquette|catégorie|category|modalité|type|groupe|group|cluster|phase|stade"
    "|stage|niveau|level|grade|option|cas|case|scénario|scenario|modèle|model|méthode|method|pli"
    "|fold|couche|layer|axe|axis|composante|component|ligne|line|row|colonne|column|indice|index"
    "|cellule|cell|chunk|semaine|week|jour|day|semestre|semester|master|licence|chiffre"
    "|digit|nœud|node|version|hypothèse|hypothesis|solution|réponse|answer|panneau|panel"
)
# In "par classe 5 fleurs", the 5 counts the next word and does not name a class.
NO_EACH = r"(?<!par )(?<!per )(?<!chaque )(?<!each )(?<!every )(?<!ce )(?<!cette )(?<!this )"
BIT = r"[-−+]?[01]"
STATUS = r"(?:20[014]|30[1247]|40[0-589]|410|418|42[29]|50[0-4])"
LABELS = [
    rf"(?:pp?\.\s?|pages{S})[1-9]\d{{0,3}}(?:{AND}[1-9]\d{{0,3}}{NO_PLURAL})*{NO_COUNT}",
    rf"{NO_EACH}page{S}\d{{1,4}}{NO_COUNT}",
    rf"{NO_EACH}(?<!par )(?<!for )(?:{PART})\.?{S}{PART_NUMBER}{NO_COUNT}",
    rf"(?:{PART})[sx]\.?{S}{PART_NUMBER}(?:{AND}{PART_NUMBER}{NO_COUNT})+",
    rf"{NO_EACH}(?:{KIND}){S}[«“\"]?\s?(?:{BIT}|\d)\b{NO_COUNT}",
    rf"(?:{KIND}|classe)[sx]{S}[-−]?\d(?:{AND}\+?\d{NO_COUNT})+",
    rf"{NO_EACH}(?:ligne|line){S}\d{{1,3}}{NO_PLURAL}",
    rf"(?:ISO|RFC|IEEE|PEP|ISBN|ISSN|port|issue|ticket){S}#?\d+(?:-[\dX]+)*{NO_COUNT}",
    rf"(?:erreur|error|code|statut|status|HTTP|réponse){S}{STATUS}{NO_COUNT}",
    rf"{STATUS}{S}(?:error|status|response|page|not{S}found|forbidden|ok)\b",
    r"(?:8|16|32|64|128|256)[\s-]bits?\b",
    rf"(?P<side>[1-9])\s?[×x]\s?(?P=side){NO_PLURAL}(?!\s?[=×x+])",
    rf"(?:matrice|grille){S}\d\s?[×x]\s?\d{END}|\d\s?[×x]\s?\d{S}(?:matrix|grid)",
    rf"(?:base|ordre|order|degré|degree|dimension|norme|norm){S}(?:[123]|10){NO_PLURAL}",
]

BOUND = rf"(?:[-−]1|0)(?:{S}\([^()\d]{{1,40}}\))?"
CODED = r"(?:cod[ée]\w*|encod\w+|not[ée]e?s?|étiquet[ée]e?s?|labell?ed|marked|stored)"
CLAUSE = r"[^.;!?\d]{1,70}"
LEVEL = r"9[059]\s?%"
DEFINITIONS = [
    rf"{BIT}{S}(?:ou|or){S}(?:(?:à|de|an?){S})?{BIT}{NO_PLURAL}{NO_MEASURE}|0/1{NO_COUNT}",
    rf"(?:des|de|les|valeurs|values|are|of){S}{BIT}{S}(?:et|and){S}(?:(?:des|de|les){S})?{BIT}"
    rf"{NO_PLURAL}|0s{S}(?:and|or){S}1s\b",
    rf"{CODED}{S}(?:(?:as|par|en|with){S})?{BIT}{NO_COUNT}(?:{CLAUSE}{BIT}{NO_PLURAL})?",
    rf"[01]{S}(?:si|if|quand|when|lorsque){S}{CLAUSE}{BIT}{S}(?:sinon|otherwise|si|if|quand|when)\b",
    rf"[01]{S}(?:pour|for){S}{CLAUSE}(?<!\w)[01]{S}(?:pour|for)\b",
    rf"[01](?={S}(?:=\s?[^\W\d]|(?:signifie|désigne|indique|veut dire|means|denotes|indicates)\b))",
    rf"(?:somm\w+{S}(?:à|vaut|fait|égale{S}à)|(?:sums?|adds?{S}up|summing){S}to){S}"
    rf"(?:1{NO_PLURAL}|100\s?%)",
    rf"somme{S}des{S}(?:probabilités|poids|proportions){S}(?:vaut|fait|est{S}égale{S}à){S}1{END}",
    rf"(?:tend\w*{S}(?:vers|to|towards?)|divis\w+{S}(?:par|by)|divid\w+{S}by){S}[01]{NO_PLURAL}",
    rf"(?:compt|numérot|ind[ie]|count|number)\w*{S}(?:[^\W\d]+{S}){{0,3}}?"
    rf"(?:à{S}partir{S}de|from|commencent{S}à|starts?{S}at){S}[01]{NO_PLURAL}",
    r"[01]-(?:based|indexed)\b",
    rf"(?:moyenne|mean){S}(?:(?:de|of){S})?0{S}(?:et|and){CLAUSE}1{NO_COUNT}",
    rf"(?:échelle|scale|not[ée]e?s?|rated){S}(?:de|of|from){S}[01]{AND}(?:5|7|10|20|100){NO_PLURAL}",
    rf"(?:confiance|crédibilité|prédiction|(?-i:IC|CI)){S}(?:(?:à|de){S})?{LEVEL}",
    rf"intervalles?{S}à{S}{LEVEL}|confidence{S}level{S}of{S}{LEVEL}",
    rf"{LEVEL}{S}(?:confidence|credible|prediction{S}interval|interval|(?-i:CI))",
    rf"(?:significativité|signification|risque{S}alpha){S}(?:de|à){S}[15]\s?%",
    rf"[15]\s?%{S}(?:significance{S})?level\b",
]

SAYINGS = [
    r"24\s?(?:h|heures)?\s?(?:/|sur)\s?(?:24|7)\b|7\s?(?:j|jours)\s?(?:/|sur)\s?7\b",
    rf"(?:sûre?s?|certaine?s?|d[’']accord){S}à{S}100\s?%|100\s?%{S}(?:sure|certain|sûre?s?)\b",
    rf"(?:règle|loi|principe){S}des?{S}80[/-]20|80[/-]20{S}(?:rule|principle)",
    rf"(?:ennemi|piège|règle|priorité|enemy|priority|rule){S}(?:n°\s?|no\.\s?|#|numéro{S}|number{S})\d",
    r"(?:attendez|patientez|comptez|prévoyez|accordez-vous|prenez|wait|allow|spend|take"
    rf"|durée(?: estimée)?\s?:|duration:|reading time:|temps de lecture\s?:){S}"
    rf"(?:(?:environ|about|for){S})?\d{{1,2}}(?:{AND}\d\d?)?\s?(?:min|h\b|heure|hour|second)",
]

# Ranges and ordinals. They are results after a verb of MEASURED, as in "passe de 0 à 1".
UNLESS_MEASURED = [
    rf"(?:entre|between|de|from|dans|in|range|intervalle|interval){S}{BOUND}{AND}(?:à{S})?"
    rf"(?:\+?1{NO_PLURAL}{NO_MEASURE}|100\s?%|(?:100|255){NO_PLURAL})",
    r"(?<=[\[\]( ])(?:0|[-−]1)(?:,\s|\s?;\s?)1(?=\s*[\[\])])|(?<=\[)0,1(?=\])",
    rf"0{TO}1{NO_PLURAL}{NO_MEASURE}",
    rf"(?:entre|between|de|from|période|period){S}{YEAR}(?={AND}{YEAR}){AND}{YEARS}",
    rf"{YEAR}{TO}{YEAR}{NO_PLURAL}",
    rf"{NOT_A_PREDICATE}{ORDINAL}(?=[\x00^]*(?:[\s-]|,\s\d))"
    rf"(?![\x00^]*\s(?:position|place|rang|rank|meilleure?|best|sur|out)\b)",
]
MEASURED = re.compile(
    r"\b(?:pass[eéa]\w*|mont[eé]\w*|grimp\w+|chut\w+|tomb\w+|augment\w+|baiss\w+|arriv\w+|termin\w+"
    r"|fini[ts]\w*|class[ée]e?s?|went|rises?|rose|grew|grows?|climb\w+|f[ae]lls?|drop\w*|jump\w+"
    r"|increase[sd]|improve[sd]|ranks|ranked|comes|came|finishe[sd]|placed)"
    r"\s+(?:(?:en|au|in|que|only|seulement|ainsi|alors)\s+)?\Z",
    re.IGNORECASE,
)
# L<sub>2</sub>, whose tags are hidden, L~2~ and R^2^.
SUBSCRIPT = re.compile(r"(?<=[^\W\d_])(?:\x00{5}\d\d?\x00{6}|~\d\d?~|\^\d\^)")

NOT_A_SHARE = r"(?!\s+(?:des?\b|du\b|d[’']|of\b))"
WAYS = (
    "façons|manières|raisons|choses|mots|excuses|mercis|détails|pièges|questions|lieues"
    "|ways|reasons|things|words|thanks|cuts|miles|questions|other"
)
STORY = (
    "chapitre|livre|cours|travail|chemin|histoire|problème|réponse|vérité|siècle|page"
    "|chapter|book|course|work|job|way|story|battle|fun|picture|problem|answer|truth|century"
)
IDIOMS_IN_WORDS = [
    rf"(?:(?<!divisé )(?<!réduit )par|chez|auprès{S}d[’']|(?:confi|transm|vend|céd|communiqu|envo"
    rf"|donn|livr|appel|apparten|appartien)\w*{S}(?:[\w’']+{S}){{0,3}}à)(?:{S})?un{S}tiers{NOT_A_SHARE}",
    rf"(?:un|le|du|au){S}tiers[\s-](?:de{S}confiance|payant|monde|état|exclu|peut|pourrait|doit)",
    rf"\w+{S}quarts?{S}(?:d[’']heure|de{S}(?:tour|finale))",
    rf"à{S}moitié{NOT_A_SHARE}",
    rf"(?:(?:la|une){S}moitié|half){S}(?:du{S}|de{S}(?:la{S}|l[’']|ce{S})|(?:of{S})?th(?:e|is){S})"
    rf"(?:{STORY})\b",
    rf"(?:first|second|other|latter|top|bottom|upper|lower|left|right){S}half{S}\w+",
    rf"(?:mille|cent|trente-six|dozen|hundred|thousand|million)(?:{S}(?:et|and){S}(?:une?|one))?"
    rf"{S}(?:{WAYS})\b",
    rf"(?:cent|mille){S}fois(?!{S}(?:plus|moins|mieux|sur))|cent{S}pas\b|mille-feuille|dans{S}le{S}mille",
    r"million-dollar|twenty-(?:first|second|third|four[\s/-]seven)",
    rf"(?:vingt|trente){S}et{S}unième|dix-(?:sept|huit|neuv)ième|vingt-quatre{S}heures{S}sur{S}[\w-]+",
    rf"(?:années|the){S}(?:vingt|trente|quarante|cinquante|soixante|quatre-vingt)[\w-]*",
    rf"(?:sûre?s?|certaine?s?){S}à{S}cent{S}pour{S}cent|hundred{S}percent{S}(?:sure|certain)",
]


@cache
def _compiled(rule: str) -> re.Pattern[str]:
    """Each rule is compiled when it is first tried: all of them together take 70 ms."""
    return re.compile(rf"(?<![^\W_])(?<!\d[.,])(?:{rule})", re.IGNORECASE)


def _matches_around(
    rules: Iterable[re.Pattern[str]], text: str, start: int, end: int
) -> Iterator[re.Match[str]]:
    """The matches that hold the whole span."""
    matches = (m for rule in rules for m in rule.finditer(text, max(0, start - REACH), end + REACH))
    return (match for match in matches if match.start() <= start and end <= match.end())


def is_label(text: str, start: int, end: int) -> bool:
    """Whether the numeral at this span names or defines something, as in "Python 3.12"."""
    always = map(_compiled, (*LABELS, *DATES, *VERSIONS, *DEFINITIONS, *SAYINGS))
    if any(_matches_around(chain([SUBSCRIPT], always), text, start, end)):
        return True
    matches = _matches_around(map(_compiled, UNLESS_MEASURED), text, start, end)
    return any(not MEASURED.search(text, max(0, m.start() - 30), m.start()) for m in matches)


def is_idiom(text: str, start: int, end: int) -> bool:
    """Whether the words at this span are a figure of speech, as in "a thousand thanks"."""
    return any(_matches_around(map(_compiled, IDIOMS_IN_WORDS), text, start, end))
