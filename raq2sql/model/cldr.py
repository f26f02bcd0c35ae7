"""Locale data from Unicode CLDR 49: © Unicode, Inc., Unicode License v3.

scripts/locale_data.py writes this file, and language/notation/locales.py explains its form.
"""

# ruff: noqa: E501

DECIMAL_MARKS = """\
 *:. ady:, af:, agq:, ar-dz:, ar-lb:, ar-ly:, ar-ma:, ar-mr:, ar-tn:, ast:, az:, az-iq:. az-ir:.\
 az-tr:. ba:, bas:, be:, bg:, bgn:٫ blo:, br:, bs:, bua:, ca:, cs:, cv:, da:, de:, de-ch:. de-li:.\
 dsb:, dua:, dyo:, el:, en-at:? en-be:? en-cz:? en-de:? en-dk:? en-ee:? en-es:? en-fi:? en-fr:?\
 en-ge:? en-hu:? en-id:? en-it:? en-lt:? en-lv:? en-nl:? en-no:? en-pl:? en-pt:? en-ro:? en-se:?\
 en-si:? en-sk:? en-ua:? en-za:? eo:, es:, es-419:. es-br:. es-bz:. es-cu:. es-do:. es-gt:. es-hn:.\
 es-mx:. es-ni:. es-pa:. es-pe:. es-pr:. es-sv:. es-us:. et:, eu:, ewo:, ff:, fi:, fo:, fr:, fr-rw:.\
 fy:, gl:, hr:, hsb:, ht:, hu:, hy:, ia:, id:, ie:, is:, it:, it-ch:. jgo:, jv:, ka:, kab:, kbd:,\
 kea:, kgp:, kk:, kk-cn:. kkj:, kl:, ksf:, ku:, ku-ir:. ky:, lb:, lij:, lld:, ln:, lo:, lt:, lu:,\
 lv:, mgh:, mk:, ms-bn:, ms-id:, mua:, nb:, nl:, nmg:, nn:, nnh:, no:, nr:, pl:, pms:, ps:, pt:,\
 qu-bo:, rm:, rn:, ro:, ru:, rw:, sah:, sc:, scn:, se:, seh:, sg:, shi:, sk:, sl:, smn:, sq:, sr:,\
 ss:, su:, sv:, sw-cd:, tg:, tk:, tok:, tr:, ts:, tt:, tzm:, uk:, uz:, ve:, vec:, vi:, wo:, yav:,\
 yrl:, zgh:,\
"""

DATE_ORDERS = """\
 -af:ymd -al:dmy -am:dmy -az:dmy -ba:dmy -bd:dmy -bg:dmy -bi:dmy -br:dmy -bt:ymd -by:dmy -ca:ymd\
 -cd:dmy -cf:dmy -ch:dmy -cn:ymd -cz:dmy -de:dmy -dk:dmy -ee:dmy -eg:dmy -es:dmy -et:mdy -fi:dmy\
 -fo:dmy -fr:dmy -gb:dmy -ge:dmy -gh:mdy -gl:ymd -gr:dmy -hr:dmy -ht:ymd -hu:ymd -id:dmy -ie:dmy\
 -il:dmy -im:dmy -in:dmy -ir:ymd -is:dmy -it:dmy -jp:ymd -kg:dmy -kh:dmy -kr:ymd -kz:dmy -la:dmy\
 -lk:ymd -lt:ymd -lu:dmy -lv:dmy -mg:ymd -mk:dmy -mm:dmy -mn:ymd -mt:dmy -mv:dmy -mw:ymd -my:dmy\
 -ng:dmy -nl:dmy -no:dmy -np:ymd -nz:dmy -pe:dmy -ph:mdy -pk:dmy -pl:dmy -py:ymd -ro:dmy -rs:dmy\
 -ru:dmy -rw:ymd -si:dmy -sk:dmy -sn:dmy -so:dmy -th:dmy -tj:dmy -tm:dmy -to:dmy -tr:dmy -tz:dmy\
 -ua:dmy -uz:dmy -vn:dmy -za:ymd -zw:ymd ab:dmy af:ymd ak:dmy am:dmy ar:dmy as:dmy az:dmy az-iq:ymd\
 az-ir:ymd az-tr:ymd ba:dmy be:dmy bg:dmy bn:dmy bo:ymd bs:dmy ca:dmy ce:ymd cs:dmy cy:dmy da:dmy\
 de:dmy dv:dmy dz:ymd ee:mdy el:dmy en-001:dmy en-150:dmy en-ae:dmy en-ag:dmy en-ai:dmy en-as:mdy\
 en-at:dmy en-au:dmy en-bb:dmy en-be:dmy en-bi:mdy en-bm:dmy en-bs:dmy en-bw:dmy en-bz:dmy en-ca:ymd\
 en-cc:dmy en-ch:dmy en-ck:dmy en-cm:dmy en-cx:dmy en-cy:dmy en-cz:dmy en-de:dmy en-dg:dmy en-dk:dmy\
 en-dm:dmy en-ee:dmy en-er:dmy en-es:dmy en-fi:dmy en-fj:dmy en-fk:dmy en-fm:dmy en-fr:dmy en-gb:dmy\
 en-gd:dmy en-ge:dmy en-gg:dmy en-gh:dmy en-gi:dmy en-gm:dmy en-gs:dmy en-gu:mdy en-gy:dmy en-hk:dmy\
 en-hu:dmy en-id:dmy en-ie:dmy en-il:dmy en-im:dmy en-in:dmy en-io:dmy en-it:dmy en-je:dmy en-jm:dmy\
 en-jp:ymd en-ke:dmy en-ki:dmy en-kn:dmy en-ky:dmy en-lc:dmy en-lr:dmy en-ls:dmy en-lt:dmy en-lv:dmy\
 en-mg:dmy en-mh:mdy en-mo:dmy en-mp:mdy en-ms:dmy en-mt:dmy en-mu:dmy en-mv:dmy en-mw:dmy en-my:dmy\
 en-na:dmy en-nf:dmy en-ng:dmy en-nl:dmy en-no:dmy en-nr:dmy en-nu:dmy en-nz:dmy en-pg:dmy en-ph:mdy\
 en-pk:dmy en-pl:dmy en-pn:dmy en-pr:mdy en-pt:dmy en-pw:dmy en-ro:dmy en-rw:dmy en-sb:dmy en-sc:dmy\
 en-sd:dmy en-se:ymd en-sg:dmy en-sh:dmy en-si:dmy en-sk:dmy en-sl:dmy en-ss:dmy en-sx:dmy en-sz:dmy\
 en-tc:dmy en-tk:dmy en-to:dmy en-tt:dmy en-tv:dmy en-tz:dmy en-ua:dmy en-ug:dmy en-um:mdy en-us:mdy\
 en-vc:dmy en-vg:dmy en-vi:mdy en-vu:dmy en-ws:dmy en-za:ymd en-zm:dmy en-zw:dmy es:dmy es-pa:mdy\
 es-pr:mdy et:dmy eu:ymd fa:ymd ff:dmy fi:dmy fil:mdy fo:dmy fr:dmy fr-ca:ymd fy:dmy ga:dmy gd:dmy\
 gl:dmy gn:ymd gu:dmy gv:dmy he:dmy hi:dmy hr:dmy ht:ymd hu:ymd hy:dmy id:dmy is:dmy it:dmy iu:mdy\
 iu-ca:ymd ja:ymd ka:dmy kk:dmy kl:ymd km:dmy kn:dmy ko:ymd ks-in:mdy ky:dmy lb:dmy ln:dmy lo:dmy\
 lt:ymd lv:dmy mg:ymd mi:dmy mk:dmy ml:dmy mn:ymd mr:dmy ms:dmy mt:dmy my:dmy nb:dmy nd:dmy ne:ymd\
 nl:dmy nn:dmy no:dmy nr:ymd ny:ymd oc:dmy or:mdy os:dmy pa:dmy pl:dmy ps:ymd pt:dmy qu:dmy rm:dmy\
 rn:dmy ro:dmy ru:dmy rw:ymd sa:dmy sd-in:mdy sd-pk:ymd se-fi:dmy se-no:ymd se-se:ymd sg:dmy si:ymd\
 sk:dmy sl:dmy sn:ymd so:dmy sq:dmy sr:dmy ss:ymd st:ymd sv-ax:dmy sv-fi:dmy sv-se:ymd sw:dmy ta:dmy\
 te:dmy tg:dmy th:dmy ti:mdy tk:dmy tn:ymd to:dmy tr:dmy ts:ymd tt:dmy ug:ymd uk:dmy ur:dmy uz:dmy\
 uz-af:ymd ve:ymd vi:dmy wo:dmy xh:mdy yo:dmy za:ymd zh-cn:ymd zh-hk:dmy zh-mo:dmy zh-my:ymd\
 zh-sg:dmy zh-tw:ymd zu:ymd\
"""

DATE_WORDS = """\
 |a= *:- |abe= eu:m12 |abendua= *:m12 |abenduaren= *:m12 |abr= *:m4 |abriil= *:m4 |abril= *:m4\
 |abriu= *:m4 |abrëll= *:m4 |abu= eu:m8 |abuztua= *:m8 |abuztuaren= *:m8 |ade= ee:m11 |adeɛmekpɔxe=\
 *:m11 |afɔ= *:m4 |afɔfĩe= *:m4 |ag= ca:m8 |aga= xh:m8 zu:m8 |agasti= *:m8 |aggusti= *:m8 |aggustip=\
 *:m8 |ago= *:m8 |agost= *:m8 |agosti= *:m8 |agosto= *:m8 |agu= id:m8 |agustus= *:m8 |agɛmɔ= *:m7\
 |agẹmọ= *:m7 |ahinime= *:m10 |aib= ga:m4 |aibreán= *:m4 |any= ee:m9 |anyɔnyɔ= *:m9 |aog= mg:m8\
 |aogositra= *:m8 |août= *:m8 |api= eu:m4 |apirila= *:m4 |apirilaren= *:m4 |apr= *:m4 |aprel= *:m4\
 |apreli= *:m4 |apriili= *:m4 |apriilip= *:m4 |april= *:m4 |aprile= *:m4 |aprili= *:m4 |aprilie= *:m4\
 |aprill= *:m4 |aprily= *:m4 |apríl= *:m4 |apríla= *:m4 |aprīlis= *:m4 |ara= tr:m12 |aralık= *:m12\
 |arh= nr:m8 |arhostosi= *:m8 |aug= *:m8 |august= *:m8 |augusta= *:m8 |augusti= *:m8 |augusts= *:m8\
 |augustus= *:m8 |augusztus= *:m8 |avg= sl:m8 sr:m8 uz:m8 |avgust= *:m8 |avq= az:m8 |avqust= *:m8\
 |avr= *:m4 |avrigl= *:m4 |avril= *:m4 |avust= *:m8 |awg= tk:m8 |awgust= *:m8 |awr= wo:m4 |awril=\
 *:m4 |awst= *:m8 |aww= mt:m8 |awwissu= *:m8 |ayɛwohomumu= *:m6 |aza= eu:m11 |azaroa= *:m11\
 |azaroaren= *:m11 |ağu= *:m8 |ağustos= *:m8 |bal= lt:m4 |balandis= *:m4 |balandžio= *:m4 |beal= *:m5\
 |bealtaine= *:m5 |bhi= ss:m1 |bhimbidvwane= *:m1 |birž= *:m6 |birželio= *:m6 |birželis= *:m6 |borg=\
 *:m8 |borgemánnu= *:m8 |bow= ff:m12 |bowte= *:m12 |bélú= *:m11 |bêl= *:m5 |bêläwü= *:m5 |bře= *:m3\
 |březen= *:m3 |března= *:m3 |chg= sn:m7 |chikumi= *:m6 |chikunguru= *:m7 |chivabvu= *:m5 |chk= sn:m6\
 |chv= sn:m5 |chw= cy:m2 |chwef= *:m2 |chwefror= *:m2 |col= ff:m2 |colte= *:m2 |cuo= se:m4 |cuoŋ=\
 *:m4 |cuoŋománnu= *:m4 |cze= pl:m6 |czerwca= *:m6 |czerwiec= *:m6 |d= *:- |da= *:- |dam= ee:m5\
 |dame= *:m5 |day= *:- |de= *:- |dea= ee:m8 |deasiamime= *:m8 |dec= *:m12 |decembar= *:m12\
 |decembari= *:m12 |decembarip= *:m12 |december= *:m12 |decembra= *:m12 |decembre= *:m12 |decembrie=\
 *:m12 |decembris= *:m12 |decembro= *:m12 |deireadh= *:m10 |dek= az:m12 tk:m12 uz:m12 |dekabr= *:m12\
 |del= *:- |des= af:m12 ca:m12 fo:m12 fy:m12 id:m12 is:m12 mg:m12 nb:m12 nn:m12 no:m12 sw:m12 wo:m12\
 |desambra= *:m12 |desemba= *:m12 |desember= *:m12 |desembre= *:m12 |deseme= *:m12 |desimber= *:m12\
 |desàmbar= *:m12 |dets= *:m12 |detsember= *:m12 |dez= *:m12 |dezember= *:m12 |dezembro= *:m12\
 |dfómh= *:m10 |dhj= sq:m12 |dhjetor= *:m12 |dic= *:m12 |dicembre= *:m12 |diciembre= *:m12 |dip=\
 tn:m10 |diphalane= *:m10 |dis= fil:m12 ms:m12 nr:m12 ny:m12 so:m12 xh:m12 zu:m12 |diseembar= *:m12\
 |disemba= *:m12 |disember= *:m12 |disyembre= *:m12 |diċ= *:m12 |diċembru= *:m12 |dub= cs:m4 |duben=\
 *:m4 |dubna= *:m4 |duu= ff:m5 |duujal= *:m5 |dzd= ee:m2 |dzi= ts:m4 |dzivamisoko= *:m4 |dzm= ee:m12\
 |dzodze= *:m2 |dzome= *:m12 |dzove= *:m1 |dzv= ee:m1 |déc= *:m12 |décembre= *:m12 |e= *:- |ean=\
 ga:m1 |eanáir= *:m1 |ebr= cy:m4 |ebrill= *:m4 |eka= eu:m6 |ekaina= *:m6 |ekainaren= *:m6 |eki=\
 tr:m10 |ekim= *:m10 |elo= fi:m8 |elokuu= *:m8 |elokuuta= *:m8 |ene= *:m1 |enero= *:m1 |eph= zu:m4\
 |ephreli= *:m4 |epr= xh:m4 |epreli= *:m4 |epu= ny:m4 |epulo= *:m4 |er= *:- |eyl= tr:m9 |eylül= *:m9\
 |fan= rm:m7 |fanadur= *:m7 |favr= *:m2 |favrer= *:m2 |feabh= *:m2 |feabhra= *:m2 |feb= *:m2\
 |febbraio= *:m2 |febr= *:m2 |febraayo= *:m2 |febreiro= *:m2 |febrer= *:m2 |febrero= *:m2\
 |febrewaris= *:m2 |febrièr= *:m2 |febroary= *:m2 |februaari= *:m2 |februaarip= *:m2 |februar= *:m2\
 |februari= *:m2 |februarie= *:m2 |february= *:m2 |februwari= *:m2 |február= *:m2 |februára= *:m2\
 |februāris= *:m2 |febrúar= *:m2 |febuluwale= *:m2 |fer= tn:m1 |ferikgong= *:m1 |fev= *:m2\
 |fevereiro= *:m2 |fevral= *:m2 |few= tk:m2 wo:m2 |fewral= *:m2 |fewriyee= *:m2 |fra= mt:m2 |frar=\
 *:m2 |ful= sg:m2 |fulundïgi= *:m2 |fulwana= *:m7 |fulwi= *:m6 |fév= *:m2 |févr= *:m2 |février= *:m2\
 |fómhair= *:- |fön= *:m6 |föndo= *:m6 |fēp= *:m2 |fēpueli= *:m2 |gada= *:- |gas= rn:m2 rw:m2\
 |gashyantare= *:m2 |geas= *:m6 |geassemánnu= *:m6 |geg= lt:m5 |gegužė= *:m5 |gegužės= *:m5 |gen=\
 *:m1 |gener= *:m1 |genièr= *:m1 |gennaio= *:m1 |gic= rn:m5 rw:m5 |gicurasi= *:m5 |gitugutu= *:m10\
 |giu= *:m6 |giugno= *:m6 |golg= *:m10 |golggotmánnu= *:m10 |gor= cy:m7 |gorff= *:m7 |gorffennaf=\
 *:m7 |gru= pl:m12 |grudnia= *:m12 |grudzień= *:m12 |gruod= *:m12 |gruodis= *:m12 |gruodžio= *:m12\
 |gum= sn:m10 |gumiguru= *:m10 |gun= sn:m9 |gunyana= *:m9 |guov= *:m2 |guovvamánnu= *:m2 |gush= *:m8\
 |gusht= *:m8 |gèr= *:m1 |haz= tr:m6 |haziran= *:m6 |heinä= *:m7 |heinäkuu= *:m7 |heinäkuuta= *:m7\
 |helmi= *:m2 |helmikuu= *:m2 |helmikuuta= *:m2 |hep= mi:m9 |hepetema= *:m9 |her= oc:m2 |hereuèr=\
 *:m2 |hlakola= *:m2 |hlakubele= *:m3 |hlb= st:m3 |huhti= *:m4 |huhtikuu= *:m4 |huhtikuuta= *:m4\
 |huk= ts:m11 |hukuri= *:m11 |hul= fil:m7 |hulyo= *:m7 |hun= fil:m6 mi:m6 |hune= *:m6 |hunyo= *:m6\
 |hyd= cy:m10 |hydref= *:m10 |hān= *:m1 |hānuere= *:m1 |hūr= *:m7 |hūrae= *:m7 |ian= ro:m1 |ianuarie=\
 *:m1 |imphala= *:m10 |indlovana= *:m2 |indlovu= *:m3 |ingci= *:m8 |ingongoni= *:m12 |inhlaba= *:m6\
 |inkhwekhweti= *:m5 |inyoni= *:m9 |ion= cy:m1 |ionawr= *:m1 |ira= eu:m9 |iraila= *:m9 |irailaren=\
 *:m9 |it= za:m11 |iul= ro:m7 |iulie= *:m7 |iun= ro:m6 |iunie= *:m6 |iyl= az:m7 uz:m7 |iyn= az:m6\
 uz:m6 |iyul= *:m7 |iyun= *:m6 |iúil= *:m7 |iýul= *:m7 |iýun= *:m6 |jaan= *:m1 |jaanuar= *:m1 |jan=\
 *:m1 st:m6 |janaayo= *:m1 |janabari= *:m1 |janar= *:m1 |janeiro= *:m1 |jannaayo= *:m1 |jannar= *:m1\
 |jannewaris= *:m1 |janoary= *:m1 |januaari= *:m1 |januaarip= *:m1 |januar= *:m1 |januari= *:m1\
 |januarie= *:m1 |january= *:m1 |januwale= *:m1 |januwari= *:m1 |január= *:m1 |januára= *:m1 |janv=\
 *:m1 |janvier= *:m1 |janvāris= *:m1 |janyuwari= *:m1 |janúar= *:m1 |jasyapy= *:m3 |jasykõi= *:m2\
 |jasypa= *:m10 |jasypakõi= *:m12 |jasypateĩ= *:m11 |jasypo= *:m5 |jasypoapy= *:m8 |jasypokõi= *:m7\
 |jasyporundy= *:m9 |jasypoteĩ= *:m6 |jasyrundy= *:m4 |jasyteĩ= *:m1 |jol= ff:m11 mg:m7 |jolal= *:m11\
 |jolay= *:m7 |jon= mg:m6 |jona= *:m6 |joulu= *:m12 |joulukuu= *:m12 |joulukuuta= *:m12 |jui= *:m6\
 |juil= *:m7 |juill= *:m7 |juillet= *:m7 |juin= *:m6 |juk= ff:m8 |juko= *:m8 |jul= *:m7 |julai= *:m7\
 |julayi= *:m7 |julhet= *:m7 |julho= *:m7 |juli= *:m7 |julie= *:m7 |julij= *:m7 |julio= *:m7 |juliol=\
 *:m7 |july= *:m7 |jun= *:m6 |june= *:m6 |junh= *:m6 |junho= *:m6 |juni= *:m6 |junie= *:m6 |junij=\
 *:m6 |junio= *:m6 |juny= *:m6 |juov= *:m12 |juovlamánnu= *:m12 |jur= oc:m7 |juriòl= *:m7 |juuli=\
 *:m7 |juulip= *:m7 |juun= *:m6 |juuni= *:m6 |juunip= *:m6 |jän= *:m1 |jänner= *:m1 |júl= *:m7 |júla=\
 *:m7 |július= *:m7 |júlí= *:m7 |jún= *:m6 |júna= *:m6 |június= *:m6 |júní= *:m6 |jūl= *:m7 |jūlijs=\
 *:m7 |jūn= *:m6 |jūnijs= *:m6 |kak= sg:m12 |kakauka= *:m12 |kam= rn:m6 rw:m6 |kamena= *:m6 |kan=\
 rn:m8 rw:m8 |kanama= *:m8 |kas= tr:m11 |kasım= *:m11 |kel= ee:m10 |kele= *:m10 |kesä= *:m6 |kesäkuu=\
 *:m6 |kesäkuuta= *:m6 |kho= ss:m7 ts:m6 |kholwane= *:m7 |khotavuxika= *:m6 |khu= ve:m9 |khubvumedzi=\
 *:m9 |kigarama= *:m12 |ko= *:- |kol= hr:m8 st:m2 |kolovoz= *:m8 |kolovoza= *:m8 |kor= ff:m6 |korr=\
 *:m7 |korrik= *:m7 |korse= *:m6 |kov= lt:m3 |kovas= *:m3 |kovo= *:m3 |kub= sn:m4 |kubvumbi= *:m4\
 |kuk= sn:m2 |kukadzi= *:m2 |kul= ts:m3 |kur= sn:m3 |kurume= *:m3 |kutawonsa= *:m7 |kvě= *:m5\
 |květen= *:m5 |května= *:m5 |kwi= pl:m4 |kwiecień= *:m4 |kwietnia= *:m4 |kük= *:m8 |kükürü= *:m8\
 |kɔtɔnimma= *:m5 |lam= ve:m4 |lambamai= *:m4 |lapkr= *:m11 |lapkritis= *:m11 |lapkričio= *:m11 |led=\
 cs:m1 |leden= *:m1 |ledna= *:m1 |len= sg:m7 |lengua= *:m7 |lenkhulu= *:m3 |leo= st:m9 |lia= *:-\
 |liep= *:m7 |liepa= *:m7 |liepos= *:m7 |lip= hr:m6 pl:m7 |lipanj= *:m6 |lipca= *:m7 |lipiec= *:m7\
 |lipnja= *:m6 |lis= cs:m11 hr:m10 pl:m11 |listopad= cs:m11 hr:m10 pl:m11 |listopada= hr:m10 pl:m11\
 |listopadu= *:m11 |loka= *:m10 |lokakuu= *:m10 |lokakuuta= *:m10 |lug= *:m7 |luglio= *:m7 |luh=\
 ve:m2 |luhuhi= *:m2 |lul= mt:m7 so:m7 |lulju= *:m7 |lut= pl:m2 |lutego= *:m2 |luty= *:m2 |luulyo=\
 *:m7 |lwa= ve:m7 |lwe= nd:m11 ss:m11 tn:m9 |lweti= *:m11 |lwetse= *:m9 |lwezi= *:m11 |lwi= ve:m6\
 |lún= *:m8 |lúnasa= *:m8 |m= *:- |maaie= *:m5 |maaji= *:m5 |maajip= *:m5 |maalis= *:m3 |maaliskuu=\
 *:m3 |maaliskuuta= *:m3 |maarso= *:m3 |maart= *:m3 |maayo= *:m5 |mab= nd:m4 ss:m4 |mabasa= *:m4\
 |mac= ms:m3 sw:m3 |machi= *:m3 |mag= *:m5 |maggio= *:m5 |mai= *:m5 |maiatza= *:m5 |maiatzaren= *:m5\
 |maig= *:m5 |maijs= *:m5 |maio= *:m5 |maj= *:m5 |maja= *:m5 |mal= ny:m3 |malichi= *:m3 |mar= *:m3\
 |marca= *:m3 |march= *:m3 |marec= *:m3 |maret= *:m3 |marras= *:m11 |marraskuu= *:m11 |marraskuuta=\
 *:m11 |mars= *:m3 |marsi= *:m3 |marsip= *:m3 |marso= *:m3 |mart= *:m3 |martie= *:m3 |marts= *:m3\
 |martsa= *:m3 |martxoa= *:m3 |martxoaren= *:m3 |marzec= *:m3 |marzo= *:m3 |marzu= *:m3 |març= *:m3\
 |março= *:m3 |mas= ee:m6 zu:m3 |masa= *:m6 |mashi= *:m3 |mat= nr:m3 rn:m4 rw:m4 xh:m3 |mata= *:m4\
 |matg= *:m5 |matshi= *:m3 |maw= cy:m3 ts:m7 |mawrth= *:m3 |mawuwani= *:m7 |may= *:m5 |mayo= *:m5\
 |mayıs= *:m5 |maí= *:m5 |maý= *:m5 |maʻa= *:m3 |maʻasi= *:m3 |mbi= nd:m3 |mbimbitho= *:m3 |mbo=\
 ff:m3 |mbooy= *:m3 |mbu= sn:m11 |mbudzi= *:m11 |mbä= *:m3 |mbängü= *:m3 |medi= *:m9 |mee= lb:m5\
 wo:m5 |meh= cy:m6 |mehefin= *:m6 |mei= *:m5 |meith= *:m6 |meitheamh= *:m6 |mej= mt:m5 |mejju= *:m5\
 |mey= mg:m5 nr:m5 xh:m5 zu:m5 |meyi= *:m5 |meán= *:m9 |mfu= nd:m10 |mfumfu= *:m10 |mfómh= *:m9 |mha=\
 ts:m8 |mhawuri= *:m8 |mies= *:m5 |miessemánnu= *:m5 |mme= st:m4 |mmesa= *:m4 |mop= tn:m3 |mopitlo=\
 *:m3 |mor= ff:m7 tn:m4 |moranang= *:m4 |morso= *:m7 |mot= st:m5 tn:m5 |motsheanong= *:m5\
 |motsheganong= *:m5 |mpal= *:m12 |mpalakazi= *:m12 |mpan= *:m9 |mpandula= *:m9 |mph= ss:m10 st:m10\
 |mphalane= *:m10 |mrt= *:m3 |mrz= *:m3 |mud= ts:m5 |mudyaxihi= *:m5 |mukakaro= *:m7 |munyonyo= *:m11\
 |mut= rn:m1 rw:m1 |mutarama= *:m1 |mvu= sg:m9 |mvuka= *:m9 |máj= *:m5 |mája= *:m5 |május= *:m5\
 |márc= *:m3 |március= *:m3 |márta= *:m3 |mäe= *:m3 |mäerz= *:m3 |mär= *:m3 |märts= *:m3 |märz= *:m3\
 |māe= *:m3 |māehe= *:m3 |mē= *:m5 |n= ts:m12 |nab= sg:m11 |nabändüru= *:m11 |ncw= nd:m8 |ncwabakazi=\
 *:m8 |nd= *:- |ndamukiza= *:m4 |ndi= sn:m1 |ndira= *:m1 |ndwenbet= *:m8 |ndwencaet= *:m7 |ndwencib=\
 *:- |ndwencibngeih= *:m12 |ndwengouj= *:m9 |ndwenit= *:m1 |ndwenloeg= *:m6 |ndwenngeih= *:m2\
 |ndwenngux= *:m5 |ndwensam= *:m3 |ndwenseiq= *:m4 |ndz= ts:m9 |ndzhati= *:m9 |ngb= sg:m10 |ngberere=\
 *:m10 |ngc= ss:m8 |ngo= ss:m12 |ngu= sg:m4 |ngubùe= *:m4 |ngw= tn:m11 |ngwanatsele= *:m11 |nhl=\
 ss:m6 ts:m10 |nhla= *:m6 |nhlangula= nd:m6 ts:m10 |nhlo= *:m2 |nhlolanja= *:m2 |nis= tr:m4 |nisan=\
 *:m4 |njuk= *:m3 |njukčamánnu= *:m3 |nkh= ss:m5 |nkw= nd:m5 |nkwenkwezi= *:m5 |nob= fil:m11\
 |nobyembre= *:m11 |noe= mi:m11 |noema= *:m11 |nof= so:m11 |noiembrie= *:m11 |noll= *:m12 |nollaig=\
 *:m12 |noofeembar= *:m11 |nov= *:m11 |novambra= *:m11 |novemba= *:m11 |novembar= *:m11 |novembari=\
 *:m11 |novembarip= *:m11 |november= *:m11 |novembra= *:m11 |novembre= *:m11 |novembris= *:m11\
 |novembro= *:m11 |novembru= *:m11 |noveme= *:m11 |noviembre= *:m11 |novimber= *:m11 |now= wo:m11\
 |nowàmbar= *:m11 |noy= az:m11 uz:m11 |noyabr= *:m11 |noý= *:m11 |noýabr= *:m11 |ntu= nd:m7\
 |ntulikazi= *:m7 |ntwarante= *:m3 |nya= rn:m7 rw:m7 sn:m8 |nyakanga= rn:m9 rw:m7 |nyamavhuvhu= *:m8\
 |nyandagaro= *:m8 |nye= sg:m1 ve:m12 |nyendavhusiku= *:m12 |nyenyankulu= *:m3 |nyenye= *:m1\
 |nyenyenyani= *:m2 |nyo= ss:m9 |nze= rn:m9 rw:m9 |nzeri= *:m9 |nzero= *:m1 |nën= *:m11 |nëntor=\
 *:m11 |nóv= *:m11 |nóvember= *:m11 |nōv= *:m11 |nōvema= *:m11 |o= *:- |obubuo= *:m11 |oca= tr:m1\
 |ocak= *:m1 |oct= *:m10 |october= *:m10 |octobre= *:m10 |octombrie= *:m10 |octubre= *:m10 |octòbre=\
 *:m10 |of= *:- |oforisuo= *:m4 |oga= ny:m8 |ogasiti= *:m8 |ogo= ms:m8 |ogos= *:m8 |ogosto= *:m8\
 |ogs= so:m8 |oke= mi:m10 |oketopa= *:m10 |okt= *:m10 |oktabr= *:m10 |okthoba= *:m10 |okthobha= *:m10\
 |oktoba= *:m10 |oktobar= *:m10 |oktobari= *:m10 |oktobarip= *:m10 |oktober= *:m10 |oktobra= *:m10\
 |oktobris= *:m10 |oktoobar= *:m10 |oktoober= *:m10 |oktubre= *:m10 |oktyabr= *:m10 |október= *:m10\
 |októbra= *:m10 |oktýabr= *:m10 |oku= ny:m10 |okutoba= *:m10 |oshù= *:- |ots= eu:m2 |otsaila= *:m2\
 |otsailaren= *:m2 |ott= *:m10 |ottobre= *:m10 |ottubru= *:m10 |out= *:m10 |outubro= *:m10 |owewe=\
 *:m9 |ođđajagemánnu= *:m1 |ođđj= *:m1 |ožu= *:m3 |ožujak= *:m3 |ožujka= *:m3 |oṣù= *:- |paź= *:m10\
 |październik= *:m10 |października= *:m10 |peb= fil:m2 |pebrero= *:m2 |pha= st:m8 tn:m8 ve:m1\
 |phando= *:m1 |phato= *:m8 |phatwe= *:m8 |phe= st:m1 |pherekgong= *:m1 |phu= tn:m7 |phukwi= *:m7\
 |phupjane= *:m6 |phupu= *:m7 |pri= sq:m4 |prill= *:m4 |pro= cs:m12 hr:m12 |prosinac= *:m12\
 |prosinca= *:m12 |prosince= *:m12 |prosinec= *:m12 |pudungwana= *:m11 |pun= st:m11 |pēp= *:m2\
 |pēpuere= *:m2 |qer= sq:m6 |qershor= *:m6 |rd= *:- |rhag= *:m12 |rhagfyr= *:m12 |rugp= *:m8\
 |rugpjūtis= *:m8 |rugpjūčio= *:m8 |rugs= *:m9 |rugsėjis= *:m9 |rugsėjo= *:m9 |ruheshi= *:m6\
 |ruhuhuma= *:m2 |ruj= hr:m9 |rujan= *:m9 |rujna= *:m9 |rusama= *:m5 |sam= wo:m1 |samh= *:m11\
 |samhain= *:m11 |samwiyee= *:m1 |saus= *:m1 |sausio= *:m1 |sausis= *:m1 |schan= *:m1 |schaner= *:m1\
 |seb= so:m9 |sebteembar= *:m9 |sebtembar= *:m9 |sed= tn:m12 |sedimonthole= *:m12 |see= ff:m4 tn:m6\
 |seetebosigo= *:m6 |seeɗto= *:m4 |sen= az:m9 tk:m9 uz:m9 |sentabr= *:m9 |sentyabr= *:m9 |sentýabr=\
 *:m9 |sep= *:m9 |sept= *:m9 |septambra= *:m9 |septemba= *:m9 |septembar= *:m9 |septembari= *:m9\
 |septembarip= *:m9 |september= *:m9 |septembra= *:m9 |septembre= *:m9 |septembrie= *:m9 |septembris=\
 *:m9 |septhemba= *:m9 |septiembre= *:m9 |septimber= *:m9 |seputemba= *:m9 |set= ca:m9 es:m9 fil:m9\
 gl:m9 it:m9 mt:m9 oc:m9 pt:m9 qu:m9 |setembre= *:m9 |setembro= *:m9 |seteme= *:m9 |setiembre= *:m9\
 |sett= *:m9 |settember= *:m9 |settembre= *:m9 |settembru= *:m9 |setyembre= *:m9 |shk= sq:m2 |shkurt=\
 *:m2 |sht= sq:m9 |shtator= *:m9 |shu= ve:m5 |shundunthule= *:m5 |shɛ́rɛ́= *:m1 |sia= ee:m7 |siamlɔm=\
 *:m7 |sie= pl:m8 |sierpień= *:m8 |sierpnia= *:m8 |sii= ff:m1 |siilo= *:m1 |siilto= *:m9 |sij= hr:m1\
 |siječanj= *:m1 |siječnja= *:m1 |siu= to:m7 |siulai= *:m7 |skáb= *:m11 |skábmamánnu= *:m11 |slt=\
 ff:m9 |spal= *:m10 |spalio= *:m10 |spalis= *:m10 |srp= cs:m8 hr:m7 |srpanj= *:m7 |srpen= *:m8\
 |srpna= *:m8 |srpnja= *:m7 |st= *:- |stu= hr:m11 |studeni= *:m11 |studenoga= *:m11 |sty= pl:m1\
 |styczeń= *:m1 |stycznia= *:m1 |sul= wo:m7 |sulet= *:m7 |sun= to:m6 ts:m1 |sune= *:m6 |sunguti= *:m1\
 |suoi= *:m7 |suoidnemánnu= *:m7 |suw= wo:m6 |suwe= *:m6 |svi= hr:m5 |svibanj= *:m5 |svibnja= *:m5\
 |syys= *:m9 |syyskuu= *:m9 |syyskuuta= *:m9 |szept= *:m9 |szeptember= *:m9 |sàt= *:m9 |sàttumbar=\
 *:m9 |sān= *:m1 |sānuali= *:m1 |sēp= *:m9 |sēpitema= *:m9 |ta= *:- |tach= *:m11 |tachwedd= *:m11\
 |tammi= *:m1 |tammikuu= *:m1 |tammikuuta= *:m1 |ted= ee:m3 |tedoxe= *:m3 |tem= tr:m7 |temmuz= *:m7\
 |tet= sq:m10 |tetor= *:m10 |th= *:- |the= *:- |thg= *:- |tháng= *:- |tlh= tn:m2 |tlhakole= *:m2\
 |touko= *:m5 |toukokuu= *:m5 |toukokuuta= *:m5 |tra= hr:m4 |travanj= *:m4 |travnja= *:m4 |tsh=\
 st:m12 ve:m10 |tshimedzi= *:m10 |tshitwe= *:m12 |tīh= *:m12 |tīhema= *:m12 |tīs= *:m12 |tīsema=\
 *:m12 |u= nr:m4 |ufeberbari= *:m2 |ugu= rn:m11 rw:m11 |ugushyingo= *:m11 |uku= rn:m12 rw:m12\
 |ukuboza= *:m12 |ukw= rn:m10 rw:m10 |ukwakira= *:m10 |umatjhi= *:m3 |upu= st:m7 |urr= eu:m10 |urria=\
 *:m10 |urriaren= *:m10 |urt= eu:m1 |urtarrila= *:m1 |urtarrilaren= *:m1 |usi= nr:m11 |usinyikhaba=\
 *:m11 |ut= wo:m8 |uzt= eu:m7 |uztaila= *:m7 |uztailaren= *:m7 |van= ss:m2 |vas= lt:m2 |vasario= *:m2\
 |vasaris= *:m2 |veebr= *:m2 |veebruar= *:m2 |velj= *:m2 |veljača= *:m2 |veljače= *:m2 |vol= ss:m3\
 |w= ts:m12 |wendzamhala= *:m12 |wer= rn:m3 rw:m3 |werurwe= *:m3 |wrz= pl:m9 |wrzesień= *:m9\
 |września= *:m9 |xan= gl:m1 |xaneiro= *:m1 |xul= gl:m7 |xullo= *:m7 |xuño= *:m6 |yan= az:m1 ts:m2\
 uz:m1 |yanvar= *:m1 |yar= ff:m10 |yarkomaa= *:m10 |zercl= *:m6 |zercladur= *:m6 |zib= nd:m1\
 |zibandlela= *:m1 |zvi= sn:m12 |zvita= *:m12 |zář= *:m9 |září= *:m9 |ágú= *:m8 |ágúst= *:m8 |ápr=\
 *:m4 |április= *:m4 |èrèlè= *:m2 |ìgbé= *:m4 |ògún= *:m8 |òkúdu= *:m6 |úno= *:m2 |únor= *:m2 |února=\
 *:m2 |ýan= *:m1 |ýanwar= *:m1 |āku= *:m8 |ākuhata= *:m8 |āpe= *:m4 |āperira= *:m4 |čakč= *:m9\
 |čakčamánnu= *:m9 |červen= *:m6 |července= *:m7 |červenec= *:m7 |června= *:m6 |čvc= *:m7 |čvn= *:m6\
 |ġun= *:m6 |ġunju= *:m6 |říj= *:m10 |říjen= *:m10 |října= *:m10 |şub= *:m2 |şubat= *:m2 |ɔbɛnem=\
 *:m3 |ɔgyefoɔ= *:m2 |ɔpɛnimma= *:m12 |ɔpɛpɔn= *:m1 |ɔsanaa= *:m8 |ɔ̀pɛ̀= *:m12 |ɔ̀wàrà= *:m10 |ɛbɔ=\
 *:m9 |ɛrɛ̀nà= *:m3 |ɛ̀bibi= *:m5 |ʻaok= *:m8 |ʻaokosi= *:m8 |ʻepe= *:m4 |ʻepeleli= *:m4 |ʻoka= *:m10\
 |ʻokatopa= *:m10 |απρ= *:m4 |απρίλιοσ= *:m4 |απριλίου= *:m4 |αυγ= *:m8 |αυγούστου= *:m8 |αύγ= *:m8\
 |αύγουστοσ= *:m8 |αὐγ= *:m8 |αὐγούστου= *:m8 |αὔγουστοσ= *:m8 |δεκ= *:m12 |δεκέμβριοσ= *:m12\
 |δεκεμβρίου= *:m12 |ιαν= *:m1 |ιανουάριοσ= *:m1 |ιανουαρίου= *:m1 |ιουλ= *:m7 |ιουλίου= *:m7 |ιουν=\
 *:m6 |ιουνίου= *:m6 |ιούλ= *:m7 |ιούλιοσ= *:m7 |ιούν= *:m6 |ιούνιοσ= *:m6 |μάι= *:m5 |μάιοσ= *:m5\
 |μάρ= *:m3 |μάρτιοσ= *:m3 |μαΐ= *:m5 |μαΐου= *:m5 |μαρ= *:m3 |μαρτίου= *:m3 |νοέ= *:m11 |νοέμβριοσ=\
 *:m11 |νοε= *:m11 |νοεμβρίου= *:m11 |οκτ= *:m10 |οκτωβρίου= *:m10 |οκτώβριοσ= *:m10 |σεπ= *:m9\
 |σεπτέμβριοσ= *:m9 |σεπτεμβρίου= *:m9 |φεβ= *:m2 |φεβρουάριοσ= *:m2 |φεβρουαρίου= *:m2 |абҵ= *:m11\
 |абҵара= *:m11 |авг= *:m8 |август= *:m8 |августа= *:m8 |августы= *:m8 |ажь= *:m1 |ажьырныҳəа= *:m1\
 |аз= *:- |апр= *:m4 |апрел= *:m4 |апрелы= *:m4 |апрель= *:m4 |апреля= *:m4 |април= *:m4 |ауг= *:m8\
 |аугуст= *:m8 |ақп= *:m2 |ақпан= *:m2 |бер= *:m3 |березень= *:m3 |березня= *:m3 |вер= *:m9\
 |верасень= *:m9 |верасня= *:m9 |верасьня= *:m9 |вересень= *:m9 |вересня= *:m9 |г= *:- |года= *:-\
 |груд= *:m12 |грудень= *:m12 |грудня= *:m12 |гыйн= *:m1 |гыйнвар= *:m1 |дек= *:m12 |декабр= *:m12\
 |декабры= *:m12 |декабрь= *:m12 |декабря= *:m12 |декември= *:m12 |дец= *:m12 |децембар= *:m12 |ел=\
 *:- |ж= *:- |жəаб= *:m2 |жəабран= *:m2 |жел= *:m12 |желтоқсан= *:m12 |жні= *:m8 |жнівень= *:m8\
 |жніўня= *:m8 |жовт= *:m10 |жовтень= *:m10 |жовтня= *:m10 |жьҭ= *:m10 |жьҭаара= *:m10 |июл= *:m7\
 |июлы= *:m7 |июль= *:m7 |июля= *:m7 |июн= *:m6 |июны= *:m6 |июнь= *:m6 |июня= *:m6 |ијл= *:m7 |ијн=\
 *:m6 |ијул= *:m7 |ијун= *:m6 |й= *:- |кас= *:m10 |кастрычнік= *:m10 |кастрычніка= *:m10 |квіт= *:m4\
 |квітень= *:m4 |квітня= *:m4 |кра= *:m4 |красавік= *:m4 |красавіка= *:m4 |лаҵ= *:m5 |лаҵара= *:m5\
 |лип= *:m7 |липень= *:m7 |липня= *:m7 |лист= *:m11 |листопад= *:m11 |листопада= *:m11 |лют= *:m2\
 |лютага= *:m2 |лютий= *:m2 |лютого= *:m2 |люты= *:m2 |ліп= *:m7 |ліпень= *:m7 |ліпеня= *:m7 |ліс=\
 *:m11 |лістапад= *:m11 |лістапада= *:m11 |май= *:m5 |майы= *:m5 |мам= *:m5 |мамыр= *:m5 |мар= *:m3\
 |март= *:m3 |марта= *:m3 |мартъи= *:m3 |мартъийы= *:m3 |мау= *:m6 |маусым= *:m6 |мая= *:m5 |мај=\
 *:m5 |мш= *:m4 |мшаԥы= *:m4 |нанҳəа= *:m8 |нанҳә= *:m8 |нау= *:m3 |наурыз= *:m3 |нов= *:m11\
 |новембар= *:m11 |ное= *:m11 |ноември= *:m11 |ноя= *:m11 |нояб= *:m11 |ноябр= *:m11 |ноябры= *:m11\
 |ноябрь= *:m11 |ноября= *:m11 |ној= *:m11 |нојабр= *:m11 |окт= *:m10 |октобар= *:m10 |октомври=\
 *:m10 |октябр= *:m10 |октябры= *:m10 |октябрь= *:m10 |октября= *:m10 |октјабр= *:m10 |р= *:-\
 |рашəара= *:m6 |рашә= *:m6 |року= *:- |сак= *:m3 |сакавік= *:m3 |сакавіка= *:m3 |сен= *:m9 |сент=\
 *:m9 |сентябр= *:m9 |сентябры= *:m9 |сентябрь= *:m9 |сентября= *:m9 |сентјабр= *:m9 |сеп= *:m9\
 |септ= *:m9 |септембар= *:m9 |септември= *:m9 |серп= *:m8 |серпень= *:m8 |серпня= *:m8 |сне= *:m12\
 |снежань= *:m12 |снежня= *:m12 |сту= *:m1 |студзень= *:m1 |студзеня= *:m1 |сьн= *:m12 |сьнежань=\
 *:m12 |сьнежня= *:m12 |січ= *:m1 |січень= *:m1 |січня= *:m1 |сәу= *:m4 |сәуір= *:m4 |там= *:m8\
 |тамыз= *:m8 |тра= *:m5 |трав= *:m5 |травень= *:m5 |травня= *:m5 |траўня= *:m5 |феб= *:m2 |фебруар=\
 *:m2 |фев= *:m2 |февр= *:m2 |феврал= *:m2 |февралы= *:m2 |февраль= *:m2 |февраля= *:m2 |февруари=\
 *:m2 |хəажəкыра= *:m3 |хəажә= *:m3 |цəыб= *:m9 |цəыббра= *:m9 |черв= *:m6 |червень= *:m6 |червня=\
 *:m6 |чэр= *:m6 |чэрвень= *:m6 |чэрвеня= *:m6 |ш= *:- |шіл= *:m7 |шілде= *:m7 |юли= *:m7 |юни= *:m6\
 |янв= *:m1 |январ= *:m1 |январы= *:m1 |январь= *:m1 |января= *:m1 |яну= *:m1 |януари= *:m1 |јан=\
 *:m1 |јанвар= *:m1 |јануар= *:m1 |јануари= *:m1 |јул= *:m7 |јули= *:m7 |јун= *:m6 |јуни= *:m6 |ғин=\
 *:m1 |ғинуар= *:m1 |қаз= *:m10 |қазан= *:m10 |қар= *:m11 |қараша= *:m11 |қаң= *:m1 |қаңтар= *:m1\
 |қыр= *:m9 |қыркүйек= *:m9 |ԥхынгəы= *:m7 |ԥхынгә= *:m7 |ԥхынҷ= *:m12 |ԥхынҷкәын= *:m12 |ապր= *:m4\
 |ապրիլ= *:m4 |ապրիլի= *:m4 |դեկ= *:m12 |դեկտեմբեր= *:m12 |դեկտեմբերի= *:m12 |թ= *:- |հլս= *:m7 |հնս=\
 *:m6 |հնվ= *:m1 |հոկ= *:m10 |հոկտեմբեր= *:m10 |հոկտեմբերի= *:m10 |հուլիս= *:m7 |հուլիսի= *:m7\
 |հունիս= *:m6 |հունիսի= *:m6 |հունվար= *:m1 |հունվարի= *:m1 |մայիս= *:m5 |մայիսի= *:m5 |մարտ= *:m3\
 |մարտի= *:m3 |մյս= *:m5 |մրտ= *:m3 |նոյ= *:m11 |նոյեմբեր= *:m11 |նոյեմբերի= *:m11 |սեպ= *:m9\
 |սեպտեմբեր= *:m9 |սեպտեմբերի= *:m9 |փետրվար= *:m2 |փետրվարի= *:m2 |փտվ= *:m2 |օգոստոս= *:m8\
 |օգոստոսի= *:m8 |օգս= *:m8 |אוגוסט= *:m8 |אוג׳= *:m8 |אוקטובר= *:m10 |אוק׳= *:m10 |אפריל= *:m4\
 |אפר׳= *:m4 |באוגוסט= *:m8 |באוג׳= *:m8 |באוקטובר= *:m10 |באוק׳= *:m10 |באפריל= *:m4 |באפר׳= *:m4\
 |בדצמבר= *:m12 |בדצמ׳= *:m12 |ביולי= *:m7 |ביוני= *:m6 |בינואר= *:m1 |בינו׳= *:m1 |במאי= *:m5 |במרץ=\
 *:m3 |בנובמבר= *:m11 |בנוב׳= *:m11 |בספטמבר= *:m9 |בספט׳= *:m9 |בפברואר= *:m2 |בפבר׳= *:m2 |דצמבר=\
 *:m12 |דצמ׳= *:m12 |יולי= *:m7 |יוני= *:m6 |ינואר= *:m1 |ינו׳= *:m1 |מאי= *:m5 |מרץ= *:m3 |נובמבר=\
 *:m11 |נוב׳= *:m11 |ספטמבר= *:m9 |ספט׳= *:m9 |פברואר= *:m2 |פבר׳= *:m2 |ءساۋىر= *:m4 |آب= *:m8\
 |آذار= *:m3 |آوریل= *:m4 |آڪٽوبر= *:m10 |آگسٽ= *:m8 |أبريل= *:m4 |أغسطس= *:m8 |أغشت= *:m8 |أفريل=\
 *:m4 |أكتوبر= *:m10 |أوت= *:m8 |أيار= *:m5 |أيلول= *:m9 |إبريل= *:m4 |ئاپرېل= *:m4 |ئاۋغۇست= *:m8\
 |ئىيۇل= *:m7 |ئىيۇن= *:m6 |ئۆكتەبىر= *:m10 |اقپان= *:m2 |الأول= *:- |الثاني= *:- |اوت= *:m8\
 |اوکتوبر= *:m10 |اپر= *:m4 |اپريل= *:m4 |اپریل= *:m4 |اڤريل= *:m4 |اکت= *:m10 |اکتبر= *:m10 |اکتوبر=\
 *:m10 |اکتوٗبر= *:m10 |اګست= *:m8 |اگس= *:m8 |اگست= *:m8 |تامىز= *:m8 |تشرين= *:- |تموز= *:m7\
 |جانفي= *:m1 |جانواري= *:m1 |جنو= *:m1 |جنوري= *:m1 |جنوری= *:m1 |جوان= *:m6 |جول= *:m7 |جولاءِ=\
 *:m7 |جولائی= *:m7 |جولاي= *:m7 |جولای= *:m7 |جون= *:m6 |جويلية= *:m7 |جوٗلایی= *:m7 |جوٗن= *:m6\
 |جُلایی= *:m7 |جەلتوقسان= *:m12 |حزيران= *:m6 |دجمبر= *:m12 |دجنبر= *:m12 |دسامبر= *:m12 |دسم= *:m12\
 |دسمبر= *:m12 |ديسمبر= *:m12 |ديسيمبر= *:m12 |دېكابىر= *:m12 |سبتمبر= *:m9 |ستمبر= *:m9 |سيپٽمبر=\
 *:m9 |سيڤتيمبر= *:m9 |سپت= *:m9 |سپتامبر= *:m9 |سپتمبر= *:m9 |سېنتەبىر= *:m9 |سېپتمبر= *:m9 |شباط=\
 *:m2 |شتمبر= *:m9 |شتنبر= *:m9 |شىلدە= *:m7 |غشت= *:m8 |فبر= *:m2 |فبراير= *:m2 |فبروري= *:m2\
 |فبروری= *:m2 |فروری= *:m2 |فوریه= *:m2 |فيبروري= *:m2 |فيبواري= *:m2 |فيفري= *:m2 |فېبروري= *:m2\
 |فېۋرال= *:m2 |قاراشا= *:m11 |قازان= *:m10 |قاڭتار= *:m1 |قىركۇيەك= *:m9 |كانون= *:- |مئ= *:m5 |مئي=\
 *:m5 |مئی= *:m5 |مار= *:m3 |مارت= *:m3 |مارس= *:m3 |مارچ= *:m3 |مامىر= *:m5 |ماي= *:m5 |مايو= *:m5\
 |ماۋسىم= *:m6 |مه= *:m5 |مي= *:m5 |مچ= *:m3 |می= *:m5 |مۍ= *:m5 |ناۋرىز= *:m3 |نوامبر= *:m11\
 |نوفمبر= *:m11 |نوم= *:m11 |نومبر= *:m11 |نونبر= *:m11 |نويابىر= *:m11 |نوۏيمبر= *:m11 |نيسان= *:m4\
 |نچی= *:- |يانۋار= *:m1 |يناير= *:m1 |يوليو= *:m7 |يوليوز= *:m7 |يونيو= *:m6 |ڊسمبر= *:m12 |ژانویه=\
 *:m1 |ژوئن= *:m6 |ژوئیه= *:m7 |ݢوس= *:m8 |अकतुम्बर= *:m10 |अक्टूबर= *:m10 |अक्टू॰= *:m10 |अक्टोबर=\
 *:m10 |अक्तूबर= *:m10 |अक्तूबरमासः= *:m10 |अग= *:m8 |अगस्ट= *:m8 |अगस्त= *:m8 |अगस्तमासः= *:m8 |अग॰=\
 *:m8 |अप्रिल= *:m4 |अप्रेल= *:m4 |अप्रै= *:m4 |अप्रैल= *:m4 |अप्रैलमासः= *:m4 |आक्टोबर= *:m10\
 |आगस्ट= *:m8 |एप्रि= *:m4 |एप्रिल= *:m4 |ऑक्टो= *:m10 |ऑक्टोबर= *:m10 |ऑग= *:m8 |ऑगस्ट= *:m8 |जन=\
 *:m1 |जनवरी= *:m1 |जनवरीमासः= *:m1 |जन॰= *:m1 |जाने= *:m1 |जानेवारी= *:m1 |जु= *:m7 |जुन= *:m6\
 |जुला= *:m7 |जुलाई= *:m7 |जुलाईमासः= *:m7 |जुलै= *:m7 |जुल॰= *:m7 |जून= *:m6 |जूनमासः= *:m6 |डिसं=\
 *:m12 |डिसंबर= *:m12 |डिसें= *:m12 |डिसेंबर= *:m12 |डिसेम्बर= *:m12 |दसमबर= *:m12 |दसूमबर= *:m12\
 |दिसंबर= *:m12 |दिसंबरमासः= *:m12 |दिस॰= *:m12 |नवं= *:m11 |नवंबर= *:m11 |नवंबरमासः= *:m11 |नवमबर=\
 *:m11 |नवूमबर= *:m11 |नव॰= *:m11 |नोभेम्बर= *:m11 |नोव्हें= *:m11 |नोव्हेंबर= *:m11 |फर= *:m2\
 |फरवरी= *:m2 |फरवरीमासः= *:m2 |फ़रवरी= *:m2 |फ़र॰= *:m2 |फेबरवरी= *:m2 |फेब्रु= *:m2 |फेब्रुअरी=\
 *:m2 |फेब्रुवारी= *:m2 |मई= *:m5 |मईमासः= *:m5 |मार्च= *:m3 |मार्चमासः= *:m3 |मार्चु= *:m3 |मे= *:m5\
 |सतमबर= *:m9 |सतुंबर= *:m9 |सप्टे= *:m9 |सप्टें= *:m9 |सप्टेंबर= *:m9 |सितंबर= *:m9 |सितंबरमासः=\
 *:m9 |सित॰= *:m9 |सेप्टेम्बर= *:m9 |অক্টো= *:m10 |অক্টোঃ= *:m10 |অক্টোবর= *:m10 |অক্টোবৰ= *:m10 |আগ=\
 *:m8 |আগষ্ট= *:m8 |আগস্ট= *:m8 |এপ্রি= *:m4 |এপ্রিল= *:m4 |এপ্ৰিল= *:m4 |ছেপ্তে= *:m9 |ছেপ্তেম্বৰ=\
 *:m9 |জানু= *:m1 |জানুয়ারি= *:m1 |জানুৱাৰী= *:m1 |জুন= *:m6 |জুল= *:m7 |জুলাই= *:m7 |ডিচে= *:m12\
 |ডিচেম্বৰ= *:m12 |ডিসে= *:m12 |ডিসেঃ= *:m12 |ডিসেম্বর= *:m12 |নভে= *:m11 |নভেঃ= *:m11 |নভেম্বর=\
 *:m11 |নৱে= *:m11 |নৱেম্বৰ= *:m11 |ফেব= *:m2 |ফেব্রুয়ারি= *:m2 |ফেব্ৰু= *:m2 |ফেব্ৰুৱাৰী= *:m2\
 |মার্চ= *:m3 |মাৰ্চ= *:m3 |মে= *:m5 |সেপ= *:m9 |সেপ্ট= *:m9 |সেপ্টেঃ= *:m9 |সেপ্টেম্বর= *:m9 |ਅਕਤੂ=\
 *:m10 |ਅਕਤੂਬਰ= *:m10 |ਅਗ= *:m8 |ਅਗਸਤ= *:m8 |ਅਪ੍ਰੈ= *:m4 |ਅਪ੍ਰੈਲ= *:m4 |ਜਨ= *:m1 |ਜਨਵਰੀ= *:m1 |ਜੁਲਾ=\
 *:m7 |ਜੁਲਾਈ= *:m7 |ਜੂਨ= *:m6 |ਦਸੰ= *:m12 |ਦਸੰਬਰ= *:m12 |ਨਵੰ= *:m11 |ਨਵੰਬਰ= *:m11 |ਫ਼ਰ= *:m2 |ਫ਼ਰਵਰੀ=\
 *:m2 |ਮਈ= *:m5 |ਮਾਰਚ= *:m3 |ਸਤੰ= *:m9 |ਸਤੰਬਰ= *:m9 |એપ્રિલ= *:m4 |ઑક્ટો= *:m10 |ઑક્ટોબર= *:m10\
 |ઑગસ્ટ= *:m8 |જાન્યુ= *:m1 |જાન્યુઆરી= *:m1 |જુલાઈ= *:m7 |જૂન= *:m6 |ડિસે= *:m12 |ડિસેમ્બર= *:m12\
 |નવે= *:m11 |નવેમ્બર= *:m11 |ફેબ્રુ= *:m2 |ફેબ્રુઆરી= *:m2 |માર્ચ= *:m3 |મે= *:m5 |સપ્ટે= *:m9\
 |સપ્ટેમ્બર= *:m9 |ଅକ୍ଟୋବର= *:m10 |ଅଗଷ୍ଟ= *:m8 |ଅପ୍ରେଲ= *:m4 |ଜାନୁଆରୀ= *:m1 |ଜୁନ= *:m6 |ଜୁଲାଇ= *:m7\
 |ଡିସେମ୍ବର= *:m12 |ନଭେମ୍ବର= *:m11 |ଫେବୃଆରୀ= *:m2 |ମଇ= *:m5 |ମାର୍ଚ୍ଚ= *:m3 |ସେପ୍ଟେମ୍ବର= *:m9 |அக்=\
 *:m10 |அக்டோபர்= *:m10 |ஆக= *:m8 |ஆகஸ்ட்= *:m8 |ஏப்= *:m4 |ஏப்ரல்= *:m4 |செப்= *:m9 |செப்டம்பர்=\
 *:m9 |ஜன= *:m1 |ஜனவரி= *:m1 |ஜூன்= *:m6 |ஜூலை= *:m7 |டிச= *:m12 |டிசம்பர்= *:m12 |நவ= *:m11\
 |நவம்பர்= *:m11 |பிப்= *:m2 |பிப்ரவரி= *:m2 |மார்= *:m3 |மார்ச்= *:m3 |மே= *:m5 |అక్టో= *:m10\
 |అక్టోబర్= *:m10 |ఆగ= *:m8 |ఆగస్టు= *:m8 |ఏప్రి= *:m4 |ఏప్రిల్= *:m4 |జన= *:m1 |జనవరి= *:m1 |జులై=\
 *:m7 |జూన్= *:m6 |డిసెం= *:m12 |డిసెంబర్= *:m12 |నవం= *:m11 |నవంబర్= *:m11 |ఫిబ్ర= *:m2 |ఫిబ్రవరి=\
 *:m2 |మార్చి= *:m3 |మే= *:m5 |సెప్టెం= *:m9 |సెప్టెంబర్= *:m9 |ಅಕ್ಟೋ= *:m10 |ಅಕ್ಟೋಬರ್= *:m10 |ಆಗ=\
 *:m8 |ಆಗಸ್ಟ್= *:m8 |ಏಪ್ರಿ= *:m4 |ಏಪ್ರಿಲ್= *:m4 |ಜನ= *:m1 |ಜನವರಿ= *:m1 |ಜುಲೈ= *:m7 |ಜೂನ್= *:m6\
 |ಡಿಸೆಂ= *:m12 |ಡಿಸೆಂಬರ್= *:m12 |ನವೆಂ= *:m11 |ನವೆಂಬರ್= *:m11 |ಫೆಬ್ರ= *:m2 |ಫೆಬ್ರವರಿ= *:m2 |ಮಾರ್ಚ್=\
 *:m3 |ಮೇ= *:m5 |ಸೆಪ್ಟೆಂ= *:m9 |ಸೆಪ್ಟೆಂಬರ್= *:m9 |ഏപ്രി= *:m4 |ഏപ്രിൽ= *:m4 |ഒക്= *:m10 |ഒക്ടോ= *:m10\
 |ഓഗ= *:m8 |ഓഗസ്റ്റ്= *:m8 |ജനു= *:m1 |ജനുവരി= *:m1 |ജൂലൈ= *:m7 |ജൂൺ= *:m6 |ടോബർ= *:m10 |ഡിസം= *:m12\
 |ഡിസംബർ= *:m12 |നവം= *:m11 |നവംബർ= *:m11 |ഫെബ്രു= *:m2 |ഫെബ്രുവരി= *:m2 |മാർ= *:m3 |മാർച്ച്= *:m3\
 |മേയ്= *:m5 |സെപ്റ്റം= *:m9 |സെപ്റ്റംബർ= *:m9 |ඇසළ= *:m7 |ඉල්= *:m11 |උඳුවප්= *:m12 |දුරුතු= *:m1\
 |නවම්= *:m2 |නිකිණි= *:m8 |පොසොන්= *:m6 |බක්= *:m4 |බිනර= *:m9 |මැදින්= *:m3 |වප්= *:m10 |වෙසක්=\
 *:m5 |กค= *:m7 |กพ= *:m2 |กย= *:m9 |กรกฎาคม= *:m7 |กันยายน= *:m9 |กุมภาพันธ์= *:m2 |คศ= *:- |ตค=\
 *:m10 |ตุลาคม= *:m10 |ธค= *:m12 |ธันวาคม= *:m12 |พค= *:m5 |พย= *:m11 |พฤศจิกายน= *:m11 |พฤษภาคม=\
 *:m5 |มกราคม= *:m1 |มค= *:m1 |มิถุนายน= *:m6 |มิย= *:m6 |มีค= *:m3 |มีนาคม= *:m3 |สค= *:m8 |สิงหาคม=\
 *:m8 |เมย= *:m4 |เมษายน= *:m4 |ກ= *:- |ກັນຍາ= *:m9 |ກຸມພາ= *:m2 |ກໍລະກົດ= *:m7 |ຈ= *:m11 |ຍ= *:m9\
 |ຕ= *:m10 |ຕຸລາ= *:m10 |ຖ= *:m6 |ທ= *:m12 |ທັນວາ= *:m12 |ນ= *:m3 |ພ= *:- |ພະຈິກ= *:m11 |ພຶດສະພາ=\
 *:m5 |ມ= *:- |ມັງກອນ= *:m1 |ມິ= *:m6 |ມິຖຸນາ= *:m6 |ມີນາ= *:m3 |ລ= *:- |ວ= *:m12 |ສ= *:- |ສິງຫາ=\
 *:m8 |ຫ= *:m8 |ເມສາ= *:m4 |စက်= *:m9 |စက်တင်ဘာ= *:m9 |ဇန်= *:m1 |ဇန်နဝါရီ= *:m1 |ဇူ= *:m7 |ဇူလိုင်=\
 *:m7 |ဇွန်= *:m6 |ဒီ= *:m12 |ဒီဇင်ဘာ= *:m12 |နို= *:m11 |နိုဝင်ဘာ= *:m11 |ဖေ= *:m2 |ဖေဖော်ဝါရီ= *:m2\
 |မတ်= *:m3 |မေ= *:m5 |အောက်= *:m10 |အောက်တိုဘာ= *:m10 |ဧ= *:m4 |ဧပြီ= *:m4 |ဩ= *:m8 |ဩဂုတ်= *:m8\
 |აგვ= *:m8 |აგვისტო= *:m8 |აპრ= *:m4 |აპრილი= *:m4 |დეკ= *:m12 |დეკემბერი= *:m12 |თებ= *:m2\
 |თებერვალი= *:m2 |იან= *:m1 |იანვარი= *:m1 |ივლ= *:m7 |ივლისი= *:m7 |ივნ= *:m6 |ივნისი= *:m6 |მაი=\
 *:m5 |მაისი= *:m5 |მარ= *:m3 |მარტი= *:m3 |ნოე= *:m11 |ნოემბერი= *:m11 |ოქტ= *:m10 |ოქტომბერი= *:m10\
 |სექ= *:m9 |სექტემბერი= *:m9 |ለካ= *:m2 |ለካቲት= *:m2 |ሓም= *:m7 |ሓምለ= *:m7 |ሕዳ= *:m11 |ሕዳር= *:m11 |መስ=\
 *:m9 |መስከረም= *:m9 |መጋ= *:m3 |መጋቢት= *:m3 |ሚያ= *:m4 |ሚያዝያ= *:m4 |ማርች= *:m3 |ሜይ= *:m5 |ሰነ= *:m6 |ሴፕቴ=\
 *:m9 |ሴፕቴምበር= *:m9 |ታሕ= *:m12 |ታሕሳስ= *:m12 |ነሓ= *:m8 |ነሓሰ= *:m8 |ኖቬም= *:m11 |ኖቬምበር= *:m11 |ኤፕሪ= *:m4\
 |ኤፕሪል= *:m4 |ኦክቶ= *:m10 |ኦክቶበር= *:m10 |ኦገስ= *:m8 |ኦገስት= *:m8 |ዲሴም= *:m12 |ዲሴምበር= *:m12 |ጁላይ= *:m7\
 |ጁን= *:m6 |ጃን= *:m1 |ጃንዋሪ= *:m1 |ጉንበት= *:m5 |ግን= *:m5 |ጥሪ= *:m1 |ጥቅ= *:m10 |ጥቅምቲ= *:m10 |ፌብ= *:m2\
 |ፌብሩዋሪ= *:m2 |ᐆᑦᑑᕝᕙ= *:m10 |ᐊᐃᑉᐳᓗ= *:m4 |ᐊᐅᒡᒍᓯ= *:m8 |ᑎᓯᐱᕆ= *:m12 |ᒪᐃ= *:m5 |ᒫᑦᓯ= *:m3 |ᓄᕕᐱᕆ= *:m11\
 |ᓯᑎᐱᕆ= *:m9 |ᔪᓚᐃ= *:m7 |ᔫᓂ= *:m6 |ᔭᓐᓄᐊᓕ= *:m1 |ᕕᕝᕗᐊᓕ= *:m2 |កក្កដា= *:m7 |កញ្ញា= *:m9 |កុម្ភៈ= *:m2\
 |តុលា= *:m10 |ធ្នូ= *:m12 |មករា= *:m1 |មិថុនា= *:m6 |មីនា= *:m3 |មេសា= *:m4 |វិច្ឆិកា= *:m11 |សីហា=\
 *:m8 |ឧសភា= *:m5 |ḽar= *:m11 |ḽara= *:m11 |ṣẹ́rẹ́= *:m1 |ṱha= *:m8 |ṱhafamuhwe= *:m3 |ṱhangule= *:m8\
 |ṱhf= *:m3 |ẹrẹ̀nà= *:m3 |ẹ̀bibi= *:m5 |ọ̀pẹ̀= *:m12 |ọ̀wàrà= *:m10 |ὀκτ= *:m10 |ὀκτωβρίου= *:m10\
 |ὀκτώβριοσ= *:m10 |一月= *:m1 |七月= *:m7 |三月= *:m3 |九月= *:m9 |二月= *:m2 |五月= *:m5 |八月= *:m8 |六月= *:m6\
 |十一月= *:m11 |十二月= *:m12 |十月= *:m10 |四月= *:m4 |年= *:- |日= *:- |月= *:- |년= *:- |월= *:- |일= *:- |𐐩𐐹𐑉=\
 *:m4 |𐐩𐐹𐑉𐐮𐑊= *:m4 |𐐪𐑀= *:m8 |𐐪𐑀𐐲𐑅𐐻= *:m8 |𐐱𐐿𐐻= *:m10 |𐐱𐐿𐐻𐐬𐐺𐐲𐑉= *:m10 |𐐼𐐨𐑅= *:m12 |𐐼𐐨𐑅𐐯𐑋𐐺𐐲𐑉= *:m12\
 |𐐾𐐭𐑊= *:m7 |𐐾𐐭𐑊𐐴= *:m7 |𐐾𐐭𐑌= *:m6 |𐐾𐐰𐑌= *:m1 |𐐾𐐰𐑌𐐷𐐭𐐯𐑉𐐨= *:m1 |𐑁𐐯𐐺= *:m2 |𐑁𐐯𐐺𐑉𐐭𐐯𐑉𐐨= *:m2 |𐑅𐐯𐐹= *:m9\
 |𐑅𐐯𐐹𐐻𐐯𐑋𐐺𐐲𐑉= *:m9 |𐑋𐐩= *:m5 |𐑋𐐪𐑉= *:m3 |𐑋𐐪𐑉𐐽= *:m3 |𐑌𐐬𐑂= *:m11 |𐑌𐐬𐑂𐐯𐑋𐐺𐐲𐑉= *:m11 |𐑓𐑧= *:m2 |𐑓𐑧𐑚= *:m2\
 |𐑓𐑧𐑚𐑘𐑵𐑢𐑺𐑰= *:m2 |𐑓𐑧𐑚𐑮𐑵𐑼𐑦= *:m2 |𐑕𐑧= *:m9 |𐑕𐑧𐑐= *:m9 |𐑕𐑧𐑐𐑑𐑧𐑥𐑚𐑸= *:m9 |𐑕𐑧𐑐𐑑𐑧𐑥𐑚𐑼= *:m9 |𐑛𐑦𐑕= *:m12\
 |𐑛𐑦𐑕𐑧𐑥𐑚𐑼= *:m12 |𐑛𐑭= *:m12 |𐑛𐑭𐑕𐑧𐑥𐑚𐑸= *:m12 |𐑡𐑨= *:m1 |𐑡𐑨𐑙𐑘𐑭𐑢𐑺𐑰= *:m1 |𐑡𐑨𐑯= *:m1 |𐑡𐑨𐑯𐑿𐑼𐑦= *:m1 |𐑡𐑩𐑤𐑲=\
 *:m7 |𐑡𐑫= *:m7 |𐑡𐑫𐑤𐑲= *:m7 |𐑡𐑵= *:m6 |𐑡𐑵𐑤= *:m7 |𐑡𐑵𐑯= *:m6 |𐑥𐑱= *:m5 |𐑥𐑸= *:m3 |𐑥𐑸𐑗= *:m3 |𐑪𐑒𐑑=\
 *:m10 |𐑪𐑒𐑑𐑴𐑚𐑼= *:m10 |𐑪𐑜= *:m8 |𐑪𐑜𐑭𐑕𐑑= *:m8 |𐑯𐑴= *:m11 |𐑯𐑴𐑝= *:m11 |𐑯𐑴𐑝𐑧𐑥𐑚𐑸= *:m11 |𐑯𐑴𐑝𐑧𐑥𐑚𐑼= *:m11\
 |𐑱𐑐= *:m4 |𐑱𐑐𐑮= *:m4 |𐑱𐑐𐑮𐑩𐑤= *:m4 |𐑱𐑐𐑮𐑭𐑤= *:m4 |𐑷𐑒= *:m10 |𐑷𐑒𐑑𐑴𐑚𐑸= *:m10 |𐑷𐑜= *:m8 |𐑷𐑜𐑩𐑕𐑑= *:m8\
 |𞤣𞤵𞥅𞤶= *:m5 |𞤣𞤵𞥅𞤶𞤮= *:m5 |𞤥𞤮𞤪= *:m7 |𞤥𞤮𞤪𞤧𞤮= *:m7 |𞤦𞤮𞤱= *:m12 |𞤦𞤮𞤱𞤼𞤮= *:m12 |𞤧𞤫𞥅𞤼= *:m4 |𞤧𞤫𞥅𞤼𞤮= *:m4\
 |𞤧𞤭𞤤= *:m9 |𞤧𞤭𞤤𞤼𞤮= *:m9 |𞤧𞤭𞥅𞤤= *:m1 |𞤧𞤭𞥅𞤤𞤮= *:m1 |𞤲𞤦𞤮𞥅𞤴= *:m3 |𞤲𞤦𞤮𞥅𞤴𞤮= *:m3 |𞤳𞤮𞤪= *:m6 |𞤳𞤮𞤪𞤧𞤮= *:m6\
 |𞤴𞤢𞤪= *:m10 |𞤴𞤢𞤪𞤳𞤮= *:m10 |𞤶𞤮𞤤= *:m11 |𞤶𞤮𞤤𞤮= *:m11 |𞤶𞤵𞤳= *:m8 |𞤶𞤵𞤳𞤮= *:m8 |𞤷𞤮𞤤= *:m2 |𞤷𞤮𞤤𞤼𞤮= *:m2\
"""

MAGNITUDES = """\
 |B= ak:1 ca:1 cy:1 ee:1 en:1 es:1 eu:1 fil:1 ga:1 gd:1 gl:1 he:1 hu:1 mi:1 ml:1 ms:1 oc:1 ps:1 so:1\
 sw:1 ta:1 th:1 tr:1 wo:1 xh:1 zh:1 zu:1 |Bi= pt:1 |Bn= fr:1 |Cr= en:1 hi:1 |E= hu:1 |G= ab:1 ak:1\
 az:1 bo:1 dv:1 dz:1 en:1 ff:1 fr:1 fy:1 gn:1 gv:1 ht:1 iu:1 kl:1 ks:1 lb:1 ln:1 mg:1 mi:1 mn:1 ms:1\
 mt:1 nd:1 nr:1 ny:1 oc:1 os:1 pa:1 ps:1 qu:1 rn:1 rw:1 sa:1 sd:1 se:1 sg:1 sn:1 ss:1 st:1 tn:1 ts:1\
 ug:1 uz:1 ve:1 wo:1 xh:1 yo:1 za:1 zh:1 |J= ms:1 |K= ab:1 ak:1 az:1 bo:1 cy:1 dv:1 dz:1 ee:1 en:1\
 es:1 fa:1 ff:1 fil:1 fy:1 gd:1 gn:1 gv:1 he:1 hi:1 ht:1 it:1 iu:1 kl:1 ks:1 lb:1 ln:1 mg:1 mi:1 ml:1\
 mn:1 ms:1 mt:1 nd:1 nl:1 nr:1 ny:1 oc:1 os:1 pa:1 ps:1 qu:1 rn:1 ro:1 rw:1 sa:1 sd:1 se:1 sg:1 sn:1\
 so:1 ss:1 st:1 ta:1 th:1 tn:1 ts:1 ug:1 uz:1 ve:1 wo:1 xh:1 yo:1 za:1 zh:1 zu:1 |L= en:1 hi:1 |M=\
 ab:1 ak:1 az:1 bo:1 ca:1 cy:1 dv:1 dz:1 ee:1 en:1 es:1 eu:1 ff:1 fil:1 fr:1 fy:1 ga:1 gd:1 gl:1 gn:1\
 gv:1 he:1 ht:1 hu:1 id:1 iu:1 kl:1 ks:1 lb:1 ln:1 mg:1 mi:1 ml:1 mn:1 ms:1 mt:1 nd:1 nr:1 ny:1 oc:1\
 os:1 pa:1 ps:1 pt:1 qu:1 rn:1 rw:1 sa:1 sd:1 se:1 sg:1 sn:1 so:1 ss:1 st:1 sw:1 ta:1 th:1 tn:1 to:1\
 ts:1 ug:1 uz:1 ve:1 wo:1 xh:1 yo:1 za:1 zh:1 zu:1 |Md= fr:1 |Mn= tr:1 |Mr= tr:1 |N= vi:1 |NT= vi:1\
 |P= to:1 |T= ab:1 ak:1 az:1 bo:1 cy:1 dv:1 dz:1 ee:1 en:1 ff:1 fil:1 fr:1 fy:1 ga:1 gd:1 gn:1 gv:1\
 he:1 ht:1 id:1 iu:1 kl:1 ks:1 lb:1 ln:1 mg:1 mi:1 ml:1 mn:1 ms:1 mt:1 nd:1 nr:1 ny:1 oc:1 os:1 pa:1\
 ps:1 qu:1 rm:1 rn:1 rw:1 sa:1 sd:1 se:1 sg:1 sn:1 so:1 ss:1 st:1 sw:1 ta:1 th:1 tn:1 to:1 ts:1 ug:1\
 uz:1 ve:1 vi:1 wo:1 xh:1 yo:1 za:1 zh:1 zu:1 |Tn= tr:1 |Tr= vi:1 |a= to:1 |afe= *:1 |bhillean= *:1\
 |bhilliún= *:1 |bi= pt:1 |bil= *:1 |bilhão= *:1 |bilhões= *:1 |bilijon= *:1 |bilijona= *:1\
 |bilijoni= *:1 |bilijonov= *:1 |bilijun= *:1 |bilijuna= *:1 |bilioi= *:1 |bilion= *:1 |biliona= *:1\
 |bilions= *:1 |bilionu= *:1 |biliony= *:1 |bilionów= *:1 |bilionů= *:1 |biliwn= *:1 |bilião= *:1\
 |bilió= *:1 |bilión= *:1 |bilióna= *:1 |biliónov= *:1 |bilióny= *:1 |biliões= *:1 |bilj= *:1\
 |biljoen= *:1 |biljon= *:1 |biljona= *:1 |biljonat= *:1 |biljoner= *:1 |biljoona= *:1 |biljoonaa=\
 *:1 |biljovdna= *:1 |biljovdnat= *:1 |bill= *:1 |billean= *:1 |billeanan= *:1 |billion= *:1\
 |billionar= *:1 |billionen= *:1 |billioner= *:1 |billions= *:1 |billioun= *:1 |billiounen= *:1\
 |billiun= *:1 |billiuns= *:1 |billió= *:1 |billión= *:1 |billiónir= *:1 |billiún= *:1 |billjón= *:1\
 |billjónir= *:1 |billones= *:1 |billón= *:1 |billóns= *:1 |bilyan= *:1 |bilyon= *:1 |bilíɔ̀nù= *:1\
 |bilíọ̀nù= *:1 |bin= *:1 |bio= *:1 |biu= *:1 |bió= *:1 |bln= *:1 |bn= af:1 en:1 is:1 kl:1 se:1 sv:1\
 |crore= *:1 |dausend= *:1 |de= ro:1 |dsd= *:1 |dt= se:1 |dtrilliún= *:1 |duháhat= *:1 |duhát= *:1\
 |duisend= *:1 |duizend= *:1 |ezer= *:1 |hilj= *:1 |hiljada= *:1 |hiljade= *:1 |inkulungwane= *:1\
 |isigidi= *:1 |isigidintathu= *:1 |jt= id:1 |juta= *:1 |k= af:1 ca:1 en:1 es:1 fr:1 ga:1 nb:1 nn:1\
 no:1 to:1 |kM= ca:1 |kcr= *:1 |kilu= *:1 |kun= *:1 |lakh= *:1 |lcr= *:1 |libo= *:1 |m= af:1 en:1\
 is:1 to:1 |mM= pt:1 |ma= is:1 |mano= *:1 |mbilliún= *:1 |md= kl:1 se:1 sv:1 |mhillean= *:1\
 |mhilliún= *:1 |mhìle= *:1 |mhíle= *:1 |mi= pt:1 |mia= *:1 |mie= *:1 |mii= *:1 |mijë= *:1 |mil= *:1\
 |mila= *:1 |miler= *:1 |milers= *:1 |milhão= *:1 |milhões= *:1 |miliar= *:1 |miliard= *:1 |miliarda=\
 *:1 |miliarde= *:1 |miliardi= *:1 |miliardo= *:1 |miliards= *:1 |miliardy= *:1 |miliardów= *:1\
 |milijard= *:1 |milijarda= *:1 |milijardai= *:1 |milijardas= *:1 |milijarde= *:1 |milijardi= *:1\
 |milijardo= *:1 |milijardų= *:1 |milijon= *:1 |milijona= *:1 |milijonai= *:1 |milijonas= *:1\
 |milijoni= *:1 |milijono= *:1 |milijonov= *:1 |milijonų= *:1 |milijun= *:1 |milijuna= *:1 |milioane=\
 *:1 |milioi= *:1 |milion= *:1 |miliona= *:1 |milione= *:1 |milioni= *:1 |milions= *:1 |milionu= *:1\
 |miliony= *:1 |milionów= *:1 |milionů= *:1 |miliwn= *:1 |miliárd= *:1 |milió= *:1 |milión= *:1\
 |milióna= *:1 |miliónov= *:1 |milióny= *:1 |milj= *:1 |miljard= *:1 |miljarder= *:1 |miljardi= *:1\
 |miljardia= *:1 |miljardit= *:1 |miljards= *:1 |miljardu= *:1 |miljoen= *:1 |miljon= *:1 |miljona=\
 *:1 |miljonat= *:1 |miljoner= *:1 |miljoni= *:1 |miljonit= *:1 |miljons= *:1 |miljonu= *:1\
 |miljoona= *:1 |miljoonaa= *:1 |miljárda= *:1 |miljárdat= *:1 |mill= *:1 |mille= *:1 |millean= *:1\
 |milleanan= *:1 |milliard= *:1 |milliarda= *:1 |milliardar= *:1 |milliardas= *:1 |milliarde= *:1\
 |milliarden= *:1 |milliarder= *:1 |milliardir= *:1 |milliards= *:1 |millier= *:1 |million= *:1\
 |millionar= *:1 |millionen= *:1 |millioner= *:1 |millions= *:1 |millioun= *:1 |milliounen= *:1\
 |milliun= *:1 |milliuns= *:1 |milliárd= *:1 |millió= *:1 |millión= *:1 |milliónir= *:1 |milliún= *:1\
 |milljarðar= *:1 |milljarður= *:1 |milljón= *:1 |milljónir= *:1 |millones= *:1 |millón= *:1\
 |millóns= *:1 |milyan= *:1 |milyar= *:1 |milyard= *:1 |milyon= *:1 |min= az:1 |ming= *:1 |mio= *:1\
 |miu= *:1 |mió= *:1 |mjd= *:1 |mld= *:1 |mljrd= *:1 |mln= *:1 |mlr= *:1 |mlrd= *:1 |mn= kl:1 se:1\
 sv:1 |mrd= *:1 |mìle= *:1 |mìltean= *:1 |míle= *:1 |mílíɔ̀nù= *:1 |mílíọ̀nù= *:1 |müň= *:1 |na=\
 fil:1 |nghìn= *:1 |piliona= *:1 |rb= id:1 |ribu= *:1 |t= da:1 fi:1 |tausend= *:1 |td= kl:1\
 |thousand= *:1 |thrillean= *:1 |thrilliún= *:1 |tiliona= *:1 |tiriliɔ̀nù= *:1 |tiriliọ̀nù= *:1\
 |tirilyan= *:1 |tis= *:1 |tisoč= *:1 |tisuća= *:1 |tisuće= *:1 |tisíc= *:1 |tisíca= *:1 |tisíce= *:1\
 |tn= en:1 sv:1 |tri= *:1 |tril= *:1 |trilhão= *:1 |trilhões= *:1 |trilijonai= *:1 |trilijonas= *:1\
 |trilijono= *:1 |trilijonų= *:1 |trilioane= *:1 |trilion= *:1 |triliun= *:1 |triliwn= *:1 |triliɔn=\
 *:1 |trilj= *:1 |triljon= *:1 |triljoni= *:1 |triljonit= *:1 |triljons= *:1 |triljonu= *:1\
 |trillean= *:1 |trilleanan= *:1 |trillion= *:1 |trilliún= *:1 |trilyon= *:1 |triệu= *:1 |trln= *:1\
 |tuh= *:1 |tuhat= *:1 |tuhatta= *:1 |tusen= *:1 |tusind= *:1 |tys= *:1 |tysiąc= *:1 |tysiąca= *:1\
 |tysiące= *:1 |tysięcy= *:1 |tús= *:1 |túsund= *:1 |tûzen= *:1 |tūkst= *:1 |tūkstantis= *:1\
 |tūkstančiai= *:1 |tūkstančio= *:1 |tūkstančių= *:1 |tūkstotis= *:1 |tūkstoši= *:1 |tūkstošu= *:1\
 |tỷ= vi:1 |þ= is:1 |þúsund= *:1 |ɛgbɛ̀rún= *:1 |δισ= *:1 |δισεκατομμύρια= *:1 |δισεκατομμύριο= *:1\
 |εκ= el:1 |εκατομμύρια= *:1 |εκατομμύριο= *:1 |τρισ= *:1 |τρισεκατομμύρια= *:1 |τρισεκατομμύριο= *:1\
 |χιλ= *:1 |χιλιάδα= *:1 |χιλιάδεσ= *:1 |ИН= mn:1 |М= mk:1 |бил= *:1 |билион= *:1 |билиона= *:1\
 |билиони= *:1 |бум= *:1 |и= mn:1 |илј= *:1 |илјада= *:1 |илјади= *:1 |их= mn:1 |м= kk:1 |мең= *:1\
 |ми= mk:1 |мил= *:1 |милиард= *:1 |милиарда= *:1 |милион= *:1 |милиона= *:1 |милиони= *:1\
 |милијарда= *:1 |милијарде= *:1 |милијарди= *:1 |миллиард= *:1 |миллиарда= *:1 |миллиардов= *:1\
 |миллион= *:1 |миллиона= *:1 |миллионов= *:1 |милј= *:1 |минг= *:1 |миң= *:1 |млд= *:1 |млн= *:1\
 |млрд= *:1 |мың= *:1 |мян= *:1 |мянга= *:1 |мільйон= *:1 |мільйона= *:1 |мільйони= *:1 |мільйонів=\
 *:1 |мільярд= *:1 |мільярда= *:1 |мільярдаў= *:1 |мільярди= *:1 |мільярды= *:1 |мільярдів= *:1\
 |мільён= *:1 |мільёна= *:1 |мільёнаў= *:1 |мільёны= *:1 |мј= mk:1 |наяд= *:1 |сая= *:1 |т= mn:1\
 |тис= *:1 |тисяч= *:1 |тисяча= *:1 |тисячі= *:1 |трилион= *:1 |трилиона= *:1 |триллион= *:1\
 |триллиона= *:1 |триллионов= *:1 |трильйон= *:1 |трильйона= *:1 |трильйони= *:1 |трильйонів= *:1\
 |трлн= *:1 |трыльён= *:1 |трыльёна= *:1 |трыльёнаў= *:1 |трыльёны= *:1 |тыс= *:1 |тысяч= *:1\
 |тысяча= *:1 |тысячаў= *:1 |тысячи= *:1 |тысячы= *:1 |тэрбум= *:1 |хил= *:1 |хиляди= *:1 |хиљ= *:1\
 |хиљада= *:1 |хиљаде= *:1 |эзар= *:1 |ҳазор= *:1 |ҳзр= *:1 |հազար= *:1 |հզր= *:1 |միլիարդ= *:1\
 |միլիոն= *:1 |մլն= *:1 |մլրդ= *:1 |տրիլիոն= *:1 |տրլն= *:1 |אלף= *:1 |א׳= he:1 |טריליון= *:1\
 |מיליארד= *:1 |מיליון= *:1 |آلاف= *:1 |ألف= *:1 |ارب= *:1 |بلين= *:1 |بيليون= *:1 |بیلیونه= *:1\
 |ترلن= *:1 |ترليون= *:1 |تريلليون= *:1 |تريليون= *:1 |تریلیون= *:1 |تىرىليون= *:1 |جوتا= *:1 |ريبو=\
 *:1 |زره= *:1 |لاکھ= *:1 |ملايين= *:1 |ملرد= *:1 |ملن= *:1 |مليار= *:1 |ملين= *:1 |مليون= *:1\
 |مىليارد= *:1 |مىليون= *:1 |مىڭ= *:1 |ميلليارد= *:1 |ميلليون= *:1 |میلیارد= *:1 |میلیون= *:1\
 |میلیونه= *:1 |هزار= *:1 |هزارمیلیارد= *:1 |ٹریلین= *:1 |ټریلیونه= *:1 |ٽرلين= *:1 |کروڑ= *:1 |کھرب=\
 *:1 |ھزار= *:1 |ہزار= *:1 |अब्ज= *:1 |अरब= *:1 |अ॰= hi:1 |करोड= *:1 |करोड़= *:1 |कोटी= *:1 |क॰= hi:1\
 |खरब= *:1 |खर्व= *:1 |ख॰= hi:1 |नील= *:1 |पद्म= *:1 |लाख= *:1 |शंख= *:1 |ह= mr:1 |हज़ार= *:1 |हजार=\
 *:1 |কো= bn:1 |কোটি= *:1 |নিঃ= *:1 |নিযুত= *:1 |লা= bn:1 |লাখ= *:1 |শঃ= as:1 |শঃকোঃ= *:1 |শঃপঃ= *:1\
 |শত= as:1 bn:1 |হা= bn:1 |হাজার= *:1 |হাজাৰ= *:1 |ਅਰਬ= *:1 |ਕਰੋੜ= *:1 |ਖਰਬ= *:1 |ਨੀਲ= *:1 |ਲੱਖ= *:1\
 |ਹਜ਼ਾਰ= *:1 |અબજ= *:1 |કરોડ= *:1 |જલધિ= *:1 |નિખર્વ= *:1 |મહાપદ્મ= *:1 |લાખ= *:1 |શંકુ= *:1 |હજાર=\
 *:1 |ଟ୍ରି= *:1 |ନି= or:1 |ନିୟୁତ= *:1 |ବି= or:1 |ଲକ୍ଷକୋଟି= *:1 |ଶହକୋଟି= *:1 |ହ= or:1 |ହଜାର= *:1\
 |ஆயிரம்= *:1 |டிரில்லியன்= *:1 |பில்லியன்= *:1 |மில்லியன்= *:1 |ట్రి= *:1 |ట్రిలియన్= *:1\
 |ట్రిలియన్లు= *:1 |బి= te:1 |బిలియన్= *:1 |బిలియన్లు= *:1 |మి= te:1 |మిలియన్= *:1 |మిలియన్లు= *:1\
 |వే= te:1 |వేయి= *:1 |వేలు= *:1 |ಟ್ರಿ= *:1 |ಟ್ರಿಲಿಯನ್= *:1 |ಬಿ= kn:1 |ಬಿಲಿಯನ್= *:1 |ಮಿ= kn:1\
 |ಮಿಲಿಯನ್= *:1 |ಸಾ= kn:1 |ಸಾವಿರ= *:1 |ആയിരം= *:1 |ട്രില്യൺ= *:1 |ദശലക്ഷം= *:1 |ബില്യൺ= *:1 |พัน= *:1\
 |พันล้าน= *:1 |ล้าน= *:1 |ล้านล้าน= *:1 |หมื่น= *:1 |หมื่นล้าน= *:1 |แสน= *:1 |แสนล้าน= *:1 |ຕື້=\
 *:1 |ພັນ= *:1 |ລລ= lo:1 |ລ້ານ= *:1 |ລ້ານລ້ານ= *:1 |ແສນ= *:1 |ကုဋေ= *:1 |ကောဋိ= *:1 |ဋေ= my:1 |ထ=\
 my:1 |ထောင်= *:1 |သ= my:1 |သန်း= *:1 |သိန်း= *:1 |သောင်း= *:1 |ათ= ka:1 |ათასი= *:1 |მილიარდი= *:1\
 |მილიონი= *:1 |მლნ= *:1 |მლრ= *:1 |მლრდ= *:1 |ტრილიონი= *:1 |ტრლ= *:1 |ሚ= am:1 ti:1 |ሚሊዮን= *:1\
 |ሚልዮን= *:1 |ሺ= am:1 |ሽ= ti:1 |ሽሕ= ti:1 |ቢ= am:1 ti:1 |ቢሊዮን= *:1 |ቢልዮን= *:1 |ት= am:1 ti:1 |ትሪሊዮን= *:1\
 |ትሪልዮን= *:1 |ទ្រីលាន= *:1 |ប៊ីលាន= *:1 |ពាន់= *:1 |លាន= *:1 |ẹgbẹ̀rún= *:1 |万= ja:1 zh:1 |万亿= zh:1\
 |京= ja:1 |亿= zh:1 |億= ja:1 zh:1 |兆= ja:1 zh:1 |萬= zh:1 |만= ko:1 |억= ko:1 |조= ko:1 |천= ko:1 |𐑑𐑮𐑦𐑤𐑾𐑯=\
 *:1 |𐑔𐑬𐑟𐑩𐑯𐑛= *:1 |𐑚𐑦𐑤𐑘𐑩𐑯= *:1 |𐑥𐑦𐑤𐑘𐑩𐑯= *:1 |𞤁= ff:1 |𞤁𞤶= ff:1 |𞤓= ff:1 |𞤚= ff:1 |𞤣𞤵𞤦𞤵𞤲𞤫𞤪𞤫= *:1\
 |𞤣𞤵𞤶𞤵𞤲𞤫𞤪𞤫= *:1 |𞤵𞤶𞤵𞤲𞤫𞤪𞤫= *:1 |𞤼𞤵𞤶𞤵𞤲𞤫𞤪𞤫= *:1\
"""

CURRENCY_SIGNS = """\
 |$= *:? -ag:XCD -ai:XCD -ar:ARS -as:USD -au:AUD -bb:BBD -bm:BMD -bn:BND -bq:USD -bs:BSD -bz:BZD\
 -ca:CAD -cc:AUD -ck:NZD -cl:CLP -co:COP -cu:CUP -cx:AUD -dm:XCD -ec:USD -fj:FJD -gd:XCD -gu:USD\
 -gy:GYD -jm:JMD -ki:AUD -kn:XCD -ky:KYD -lc:XCD -lr:LRD -mh:USD -mp:USD -ms:XCD -mx:MXN -na:NAD\
 -nf:AUD -nr:AUD -nu:NZD -nz:NZD -pn:NZD -pr:USD -sb:SBD -sg:SGD -sr:SRD -sv:USD -tk:NZD -tt:TTD\
 -tv:AUD -tw:TWD -um:USD -us:USD -uy:UYU -vc:XCD -vi:USD iu:CAD mi:NZD |$AR= *:ARS |$AU= *:AUD |$BM=\
 *:BMD |$BN= *:BND |$BZ= *:BZD |$CA= *:CAD |$CL= *:CLP |$CO= *:COP |$EC= *:XCD |$FJ= *:FJD |$HK=\
 *:HKD |$MX= *:MXN |$NA= *:NAD |$NZ= *:NZD |$SB= *:SBD |$SG= *:SGD |$SR= *:SRD |$TT= *:TTD |$US=\
 *:USD |$UY= *:UYU |$WS= *:WST |A$= *:AUD |AED= *:AED |AFN= *:AFN |AMD= *:AMD |ANG= *:ANG |AOA= *:AOA\
 |ARS= *:ARS |AU$= *:AUD |AUD= *:AUD |AUD$= *:AUD |AWG= *:AWG |AZN= *:AZN |Afl= *:AWG |Ar= -mg:MGA\
 mg:MGA |BAM= *:BAM |BBD= *:BBD |BDT= *:BDT |BGN= *:BGN |BHD= *:BHD |BIF= *:BIF |BM$= *:BMD |BMD=\
 *:BMD |BND= *:BND |BOB= *:BOB |BR$= *:BRL |BRL= *:BRL |BS$= *:BSD |BSD= *:BSD |BTC= *:XBT |BTN=\
 *:BTN |BWP= *:BWP |BYN= *:BYN |BYR= *:BYR |BZ$= *:BZD |BZD= *:BZD |Bds$= *:BBD |Br= -by:BYN -et:ETB\
 am:ETB be:BYN ti:ETB |Bs= -bo:BOB |BsS= *:VES |C$= *:CAD -ni:NIO |CA$= *:CAD |CAD= *:CAD |CDF= *:CDF\
 |CF= -km:KMF |CFP= *:XPF |CFPF= *:XPF |CHF= *:CHF |CLP= *:CLP |CNY= *:CNY |CN¥= *:CNY |COP= *:COP\
 |CRC= *:CRC |CUC= *:CUC |CVE= *:CVE |CZK= *:CZK |Cg= -cw:XCG -sx:XCG |D= -gm:GMD |DA= -dz:DZD |DJF=\
 *:DJF |DKK= *:DKK |DOP= *:DOP |DT= -tn:TND |DZD= *:DZD |Db= -st:STN |Dhs= *:? -ae:AED |Dkr= *:DKK\
 |E= -sz:SZL |EC$= *:XCD |EGP= *:EGP |EG£= *:EGP |ERN= *:ERN |ETB= *:ETB |EUR= *:EUR |Euro= *:EUR\
 |FBu= *:BIF |FC= -cd:CDF ln:CDF |FCFA= *:? -bf:XOF -bj:XOF -cf:XAF -cg:XAF -ci:XOF -cm:XAF -ga:XAF\
 -gq:XAF -gw:XOF -ml:XOF -ne:XOF -sn:XOF -td:XAF -tg:XOF sg:XAF wo:XOF |FCFP= *:XPF |FG= -gn:GNF\
 |FJ$= *:FJD |FJD= *:FJD |FKP= *:FKP |Fdj= *:DJF |Fr= *:? -ch:CHF rm:CHF |Ft= *:? -hu:HUF hu:HUF |G=\
 -ht:HTG ht:HTG |GBP= *:GBP |GB£= *:GBP |GEL= *:GEL |GHS= *:GHS |GH₵= *:GHS |GIP= *:GIP |GMD= *:GMD\
 |GNF= *:GNF |GTQ= *:GTQ |GYD= *:GYD |Gs= -py:PYG gn:PYG |HK$= *:HKD |HKD= *:HKD |HNL= *:HNL |HRK=\
 *:HRK |HTG= *:HTG |HUF= *:HUF |IDR= *:IDR |ILS= *:ILS |INR= *:INR |IQD= *:IQD |IRR= *:IRR |ISK=\
 *:ISK |Ikr= *:ISK |JM$= *:JMD |JMD= *:JMD |JOD= *:JOD |JPY= *:JPY |JP¥= *:JPY |K= -mm:MMK -pg:PGK\
 -zm:ZMW my:MMK |KD= -kw:KWD |KES= *:KES |KGS= *:KGS |KHR= *:KHR |KM= -ba:BAM bs:BAM |KMF= *:KMF\
 |KPW= *:KPW |KRW= *:KRW |KR₩= *:KRW |KSh= *:KES |KWD= *:KWD |KYD= *:KYD |KZT= *:KZT |Kr= *:? -no:NOK\
 nb:NOK nn:NOK no:NOK se:NOK |Ksh= *:KES |Kz= -ao:AOA |Kč= *:CZK |L= -hn:HNL -md:MDL |LAK= *:LAK\
 |LBP= *:LBP |LE= -eg:EGP ar:EGP |LKR= *:LKR |LRD= *:LRD |LS= -sy:SYP |LSL= *:LSL |LYD= *:LYD |Le=\
 -sl:SLE |Lekë= *:ALL |M= -ls:LSL |MAD= *:MAD |MDL= *:MDL |MGA= *:MGA |MK= -mw:MWK ny:MWK |MKD= *:MKD\
 |MMK= *:MMK |MNT= *:MNT |MOP= *:MOP |MOP$= *:MOP |MRO= *:MRO |MRU= *:MRU |MTn= *:MZN |MUR= *:MUR\
 |MVR= *:MVR |MWK= *:MWK |MX$= *:MXN |MXN= *:MXN |MYR= *:MYR |MZN= *:MZN |N= -ng:NGN yo:NGN |NAD=\
 *:NAD |NAf= *:ANG |NGN= *:NGN |NIO= *:NIO |NIS= *:ILS |NOK= *:NOK |NPR= *:NPR |NT$= *:TWD |NZ$=\
 *:NZD |NZD= *:NZD |NZD$= *:NZD |Nfk= *:ERN |Nkr= *:NOK |Nu= -bt:BTN dz:BTN |OMR= *:OMR |P= -bw:BWP\
 |PAB= *:PAB |PEN= *:PEN |PGK= *:PGK |PHP= *:PHP |PKR= *:PKR |PLN= *:PLN |PYG= *:PYG |Php= *:PHP |Q=\
 -gt:GTQ |QAR= *:QAR |QR= -qa:QAR |R= -ls:ZAR -na:ZAR -za:ZAR af:ZAR nr:ZAR ss:ZAR st:ZAR tn:ZAR\
 ts:ZAR ve:ZAR xh:ZAR zu:ZAR |R$= *:BRL |RD$= *:DOP |RF= -rw:RWF rw:RWF |RM= *:MYR |RMB= *:CNY |RON=\
 *:RON |RSD= *:RSD |RUB= *:RUB |RWF= *:RWF |Rf= -mv:MVR dv:MVR |Rp= *:IDR |Rs= *:? -in:INR -lk:LKR\
 -mu:MUR -pk:PKR as:INR gu:INR hi:INR kn:INR ks:INR ml:INR mr:INR or:INR sa:INR si:LKR te:INR |S=\
 -so:SOS so:SOS |S$= *:SGD |S/= *:PEN |SAR= *:SAR |SBD= *:SBD |SCR= *:SCR |SDG= *:SDG |SEK= *:SEK\
 |SFr= *:CHF |SGD= *:SGD |SHP= *:SHP |SI$= *:SBD |SLE= *:SLE |SLL= *:SLL |SOS= *:SOS |SR= -sa:SAR\
 -sc:SCR |SRD= *:SRD |SSP= *:SSP |STD= *:STD |STN= *:STN |SYP= *:SYP |SZL= *:SZL |THB= *:THB |TH฿=\
 *:THB |TJS= *:TJS |TL= *:? -tr:TRY tr:TRY |TMT= *:TMT |TND= *:TND |TRY= *:TRY |TSh= *:TZS |TTD=\
 *:TTD |TWD= *:TWD |TZS= *:TZS |Tk= *:BDT |Tsh= *:TZS |UAH= *:UAH |UGX= *:UGX |UK£= *:GBP |UM=\
 -mr:MRU |US$= *:USD |USD= *:USD |USh= *:UGX |UYU= *:UYU |UZS= *:UZS |VEF= *:VEF |VES= *:VES |VND=\
 *:VND |VNĐ= *:VND |VT= -vu:VUV |VUV= *:VUV |WS$= *:WST |WST= *:WST |XAF= *:XAF |XCD= *:XCD |XCG=\
 *:XCG |XOF= *:XOF |XPF= *:XPF |YER= *:YER |ZAR= *:ZAR |ZMW= *:ZMW |ZWG= *:ZWG |ZWL= *:ZWL |ZiG=\
 *:ZWG |den= -mk:MKD mk:MKD |euro= *:EUR |euros= *:EUR |kr= *:? -dk:DKK -fo:DKK -gl:DKK -is:ISK\
 -no:NOK -se:SEK -sj:NOK da:DKK fo:DKK is:ISK kl:DKK nb:NOK nn:NOK no:NOK sv:SEK |lei= *:RON |soʻm=\
 *:UZS |zł= *:PLN |£= *:GBP -fk:FKP -gi:GIP -sh:SHP -ss:SSP |£FK= *:FKP |£GB= *:GBP |£GI= *:GIP |£LB=\
 *:LBP |¥= *:? -cn:CNY -jp:JPY bo:CNY ja:JPY ug:CNY za:CNY zh:CNY |¥CN= *:CNY |đ= *:VND |КМ= *:BAM\
 |Кч= *:CZK |ЛСЛ= *:LSL |ТМТ= *:TMT |Тл= *:TRY |ден= *:MKD |дин= *:RSD |зл= *:PLN |лв= *:BGN |р=\
 -ru:RUB ba:RUB ce:RUB ru:RUB tt:RUB |руб= *:RUB |сом= *:KGS |сўм= *:UZS |щд= *:USD |֏= *:AMD |؋=\
 *:AFN |أم= *:MRU |جس= *:SDG |جم= *:EGP |دأ= *:JOD |دإ= *:AED |دب= *:BHD |دت= *:TND |دج= *:DZD |دع=\
 *:IQD |دك= *:KWD |دل= *:LYD |دم= *:MAD |ر= -pk:PKR sd:PKR ur:PKR |رإ= *:IRR |رس= *:SAR |رع= *:OMR\
 |رق= *:QAR |ري= *:YER |ریال= *:IRR |فرانکCFA= *:XOF |لس= *:SYP |لل= *:LBP |ރ= -mv:MVR dv:MVR |नेरू=\
 *:NPR |৳= *:BDT |රු= *:LKR |සිෆ්එ= *:XOF |บาท= *:THB |฿= *:THB |ብር= *:ETB |៛= *:KHR |₡= *:CRC |₦=\
 *:NGN |₩= *:KRW |₪= *:ILS |₫= *:VND |€= *:EUR |₭= *:LAK |₮= *:MNT |₱= *:PHP |₲= *:PYG |₴= *:UAH |₸=\
 *:KZT |₹= *:INR |₺= *:TRY |₼= *:AZN |₽= *:RUB |₾= *:GEL |₿= *:XBT |元= *:? -cn:CNY -tw:TWD bo:CNY\
 ug:CNY za:CNY |円= *:JPY |원= *:KRW\
"""
