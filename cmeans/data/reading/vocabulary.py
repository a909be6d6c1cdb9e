"""Words by which tables mark their notes, totals, ids, dates and classes."""

import re

from cmeans.data.reading.numbers import UNIT, plain


def spaced(name: str) -> str:
    """CustomerID, customer_id and "Customer-Id (new)" all become "customer id"."""
    name = re.sub(r"(?<=.)\([^()]*\)$", "", plain(name[:100]))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    name = re.sub(r"(?<=[一-鿿])\s+(?=[一-鿿]$)", "", name)  # 学 号
    return re.sub(r"[\s_.:/-]+", " ", name).strip().lower()


# Cells.
NOTE = re.compile(
    r"(?i)^(?:#\s|%\s|//|\*|©|\[\d|(?:notes?|sources?|data source|copyright)\b"
    r"|(?:last updated|exported)\b|注[\s\d释意]|备注|说明|(?:数据|资料)?来源|制表|填表"
    r"|[^\d:：]{1,30}(?:：|:(?:\s|$)))"
)
ABSENT = re.compile(
    r"(?i)abs(?:ent)?|exempt|excused|sick|unknown|error|tbd|[缺免缓弃旷][考修]|[请病事]假|缺勤|作弊|未[交测]"
    r"|[<>(≈~] ?\d.*"
)
UNIT_NAME = re.compile(
    rf"[(\[（].*[)\]）]|{UNIT}|\S{{1,4}}/\S{{1,4}}|[kmµμ]?(?:m[23²³]?|[sLlVWJN]|Hz|Pa|mol)|[℃℉hKt]"
    r"|(?i:units?|years?|yrs?|days?|hours?|min|sec|points?|pts|ppm|lbs?|in|ft|mph|deg|kcal|pcs|k\$)"
    r"|单位|[万亿千]?[元人吨个件次户]|年|天|小时|分钟|秒|克|毫米|公顷|平方(?:米|公里)"
)
CENTERS = re.compile(
    r"(?i)\b(?:cent(?:er|re|roid)|seed|init|start(?:ing| from| with| at))|中心|质心|初始"
)
PROGRAM = re.compile(  # a line of code. A list that is assigned to a name is data.
    r"\s*(?:(?:import|from|def|return|function|using|#include) [\w<]|(?:for|while|if) .*[:{]$"
    r"|[\w.]{3,}\([^()]*[a-z]|(?:\w+ )?[a-z_]+ *= *(?:[\d.]+ *;? *$|(?!c\(|np\.ar)[a-zA-Z]))"
)
# These are read by Arrow's RE2. An id is 2024001, A-17 or 3b, and not "Total (12)" or "90-100".
CODE = r"^\s*(?:\pL*[-_ #]?\d+[A-Za-z]?|[\w-]*[A-Za-z][\w-]*\d\w*|\d{4,}[-/][\w-]+|[a-z]\S*)\s*$"
# Labels of total rows: certain; certain at either end of a table; only a hint; Max, Min and such.
SUMMARIES = tuple(
    rf"(?i:^[\pZ\pP\s]*(?:{words})[\pZ\pP\s]*(?:[(（].*)?$)"
    for words in (
        r"(?:grand|sub)[ -]?totals?|.{0,8}(?:[合总總小共]\pZ*[计計]|总和|平均[值分数]|均值)"
        r"|最[大小高低][值分]|中位数|标准差|方差|.{0,3}(?:及格|优秀|合格)(?:率|人数)|全[国省市班校]"
        r"|汇总|平\pZ*均",
        r"total(?:s|e)?|totaux|sum|summe|gesamt|moyenne|mittelwert|[总满]分|总数|.{2,8}(?:平均|均分)"
        r"|maximum|minimum|median|st?d\.? ?(?:ev|dev)?|standard deviation|variance"
        r"|points possible|out of|(?:full|max) (?:marks?|points|score)|pass rate|number of .*"
        r"|(?:(?:school|class|year|group|course).{0,9} )?(?:average|avg|mean)",
        r".{0,20}(?:total|average|mean|平均|人数).{0,20}|count|all|overall|world|总体|range|\d+%",
        r"(?:max|min|highest|lowest|best|worst|top|bottom)(?: (?:mark|score)s?)?|最[大小高低]",
    )
)

# Column names, as `spaced` gives them.
ID = re.compile(
    r"(?:.* )?(?:id|uid|uuid) ?#?|id .*|(?:user|cust|customer|student|sample|row|patient|item)id"
    r"|unnamed \d+|.*[^a-z]id"
    r"|(?:student|roll|seat|candidate|admission|reg|registration|matric) (?:no|number|#)"
    r"|.*(?:[^信][号號]|号码|编码|代码|身份证)"
)
NO_MEASURE = re.compile(
    r"(?:.* )?(?:zip|zipcode|postcode|phone|isbn)|.* code"
    r"|.*(?:电话|手机|邮编|[班级校总](?:排名|名次|[排名次]))"
)
ROW = re.compile(
    r"|#|n°|(?:.* )?(?:no|nr|num|number|#)|index|idx|level 0|s ?n|sno|serial|key|code"
    r"|row ?(?:names?)?|roll|sl"
    r"|obs|observation|sample|subject|student|case|record|customer|patient|point|样本|样品|序|学生"
)
RANK = re.compile(r"(?:.* )?rank(?:ing)?|class position|.*(?:排名|名次)")
TOTAL = re.compile(r"(?:.* )?(?:total|sum|average|overall)(?: .*)?|.*(?:总[分评成]|合计|平均).*")
GRADE = re.compile(r"(?:.* )?(?:gpa|grade(?: points?)?|position|pos|place)|.*绩点")
NAME = re.compile(r"(?:.* )?name|.*(?:姓名|名称|名字)")
AXIS = re.compile(r"[xyz] ?\d*|(?:feature|特征) ?\d*")
DATE = re.compile(r"(?:.* )?(?:date|datetime|timestamp)|date .*|.*(?:日期|时间戳|年月)")
CALENDAR = re.compile(r"year|yr|month|day|quarter|weekday|年份?|年度|月份?|日|季度|星期")
YEAR = re.compile(r".*(?:\byear\b|\bannée\b|\bjahr\b|年份|年度).*")
CLASS = re.compile(
    r"(?:.* )?(?:class(?:es?)?|labels?|target|species|variety|cultivars?|category|cluster|group"
    r"|segment|diagnosis|outcome)(?: (?:id|no|code|label|name))?|(?:class|cluster)(?:id|label)"
    r"|type|klasse|gruppe|clase|tipo|especie|espèce|quality|truth|wine|survived|churn"
    r"|.*(?:类别|分类|种类|品种|标签|标记|类标|组别|分组)(?:号|编号)?|(?:所属)?[类簇][号型]?|好瓜"
)
CATEGORY = re.compile(
    r"sex|gender|region|channel|origin|section|.* type|.*\?"
    r"|性别|班级?|年级|考场|地区|区域|专业|.*类型|是否.*"
)
